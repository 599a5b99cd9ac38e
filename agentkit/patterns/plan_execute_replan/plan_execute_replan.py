"""Plan-Execute-Replan: make a plan, carry out one step, and look at the plan again."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Message, Note, Phrase, Steps, Thought, Tool, join_phrases
from agentkit.parsing import read_json, read_step
from agentkit.patterns.parts.conversation import bullets, initial_messages
from agentkit.patterns.parts.plan_state import PlanState, sequential_steps
from agentkit.patterns.parts.summarize import summarize
from agentkit.patterns.plan_execute_replan import prompts
from agentkit.patterns.react import STOP, react_loop, react_prompt
from agentkit.tools import describe


@dataclass
class Review(Note):
    """The replanner's decision about the rest of the plan, and its reason."""

    need_replan: bool
    text: str


def plan_execute_replan(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    max_tool_rounds: int = 4,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Plan first, then carry out one step at a time and revise what remains."""

    def messages_for(prompt: str, text: str) -> list[Message]:
        return initial_messages(prompt, system_prompt, history, text)

    messages = messages_for(prompts.PLANNER.format(tools=describe(tools)), task)
    reply = yield Ask(messages, schema=prompts.PLAN, purpose="planner")
    planned = yield from read_json(reply)
    if planned is None:
        return Answer(Phrase("The planner gave no plan that could be read."), "bad_format")
    plan = PlanState(sequential_steps(planned.value["steps"]), planned.reply)
    yield plan.show(Phrase("A new plan"))

    while plan.waiting and len(plan.tried) < max_steps and not plan.is_repeating_itself:
        step = plan.waiting[0]
        brief = prompts.STEP.format(task=task, done=bullets(plan.tried), step=step.text)
        yield plan.start(step)
        messages = messages_for(react_prompt(tools, task), brief)
        result = yield from execute(messages, tools, max_tool_rounds)
        yield plan.end(step, result)

        report = prompts.REPORT.format(
            task=task, done=bullets(plan.tried), left=bullets(plan.waiting)
        )
        yield from replan(plan, messages_for(prompts.REPLANNER, report))

    if plan.is_repeating_itself:
        stop_reason = "no_progress"
    elif plan.waiting:
        stop_reason = "max_steps"
    else:
        stop_reason = "finished"
    status, reason = prompts.ENDINGS[stop_reason]
    text = yield from summarize(
        task, status, plan.tried, plan.waiting, reason, system_prompt, history
    )
    return Answer(text, stop_reason)


def execute(messages: list[Message], tools: Sequence[Tool], max_tool_rounds: int) -> Steps[Answer]:
    """Carry out one step of the plan with ReAct, in a conversation of its own."""
    start = len(messages)
    answer = yield from react_loop(messages, tools, max_tool_rounds - 1)
    if answer:
        return answer
    observations = [turn["content"] for turn in messages[start:] if turn["role"] == "user"]

    # The last round is a ReAct step like the others, except that no tool may run.
    messages[-1]["content"] += f"\n\n{prompts.LAST_ROUND}"
    reply = yield Ask(messages, actions=tools, stop=STOP)
    step = yield from read_step(reply)
    if step is None:
        return Answer(reply.text, "bad_format")
    yield Thought(step.thought)
    if step.answer is not None:
        return Answer(step.answer)
    not_run = Phrase("Out of rounds, so {tool} was not run.", tool=step.tool)
    return Answer(join_phrases([not_run, *observations]), "max_steps")


def replan(plan: PlanState, messages: list[Message]) -> Steps[None]:
    """Ask the replanner to review the plan. It may replace only the steps that remain."""
    reply = yield Ask(messages, schema=prompts.REVIEW, purpose="replanner")
    review = yield from read_json(reply)
    if review is None:
        yield Review(False, Phrase("The replanner's reply could not be read, so the plan stands."))
        return
    need_replan = review.value["need_replan"] and "new_steps" in review.value
    yield Review(need_replan, review.value["reason"])
    if need_replan:
        yield plan.replace_waiting(review.value["new_steps"], review.reply)
