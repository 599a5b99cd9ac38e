"""Parallel Plan-Execute: plan tasks, run them side by side, judge the results, and plan again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Message, Note, Parallel, Retry, Steps, Tool
from agentkit.parsing import read_json, read_prose
from agentkit.patterns.parts.conversation import bullets, initial_messages
from agentkit.patterns.parts.critic import Critic, critique
from agentkit.patterns.parts.plan_state import PlanState, PlanStep
from agentkit.patterns.parts.summarize import summarize
from agentkit.patterns.plan_execute import prompts
from agentkit.patterns.react import react
from agentkit.tools import describe


@dataclass
class Compression(Note):
    """The context, boiled down to a snapshot. The sizes are in characters."""

    text: str
    before: int
    after: int


def plan_execute(
    task: str,
    tools: Sequence[Tool],
    max_rounds: int = 3,
    max_parallel: int = 4,
    max_steps: int = 8,  # for each worker
    max_retries: int = 1,
    context_char_limit: int = 4000,
    critic: Critic | None = None,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Plan tasks, run the independent ones at the same time, and repeat until a critic agrees."""

    def worker(step: str, known: Sequence[str]) -> Steps[Answer]:
        brief = prompts.WORKER.format(task=task, step=prompts.with_context(step, known))
        return react(brief, tools, max_steps, system_prompt, history)

    planner = prompts.PLANNER.format(tools=describe(tools))
    context: list[str] = []  # results and feedback: all that one round hands to the next
    stop_reason = "max_rounds"

    for rounds_done in range(max_rounds):
        brief = prompts.with_context(task, context)
        plan = yield from make_plan(
            initial_messages(planner, system_prompt, history, brief), rounds_done
        )
        if not plan.steps:
            stop_reason = "no_tasks"
            break

        for order in sorted({step.order for step in plan.steps}):
            group = [step for step in plan.steps if step.order == order]
            branches = [
                run_worker(plan, step, worker, tuple(context), max_retries) for step in group
            ]
            context += yield Parallel(branches, limit=max_parallel)

        verdict = yield from critique(task, bullets(context), (), critic, system_prompt, history)
        if verdict.passed:
            stop_reason = "finished"
            break
        context.append(f"The critic's feedback: {verdict.text}")
        if len("".join(context)) > context_char_limit:
            context = yield from compress(task, context, context_char_limit)

    status, reason = prompts.ENDINGS[stop_reason]
    text = yield from summarize(task, status, context, [], reason, system_prompt, history)
    return Answer(text, stop_reason)


def make_plan(messages: list[Message], rounds_done: int) -> Steps[PlanState]:
    reply = yield Ask(messages, schema=prompts.PLAN, purpose="planner")
    planned = yield from read_json(reply)
    tasks = planned.value["tasks"] if planned else []
    steps = [PlanStep(t["instruction"], t["order"]) for t in tasks if t["instruction"].strip()]
    plan = PlanState(steps, planned.reply if planned else reply, replans=rounds_done)
    yield plan.show(f"The plan for round {rounds_done + 1}")
    return plan


def run_worker(
    plan: PlanState,
    step: PlanStep,
    worker: Callable[[str, Sequence[str]], Steps[Answer]],
    context: Sequence[str],
    max_retries: int,
) -> Steps[str]:
    """One branch. It marks its step in the plan for the viewer, and returns its result."""
    yield plan.start(step)
    answer = yield from worker(step.text, context)
    for _ in range(max_retries):
        if answer.stop_reason == "finished":
            break
        yield Retry(f"The worker stopped ({answer.stop_reason}), and tries again: {step.text}")
        lesson = f"An earlier try did not finish: {answer.text}"
        answer = yield from worker(step.text, [*context, lesson])
    yield plan.end(step, answer)
    return str(step)


def compress(task: str, context: list[str], limit: int) -> Steps[list[str]]:
    prompt = prompts.COMPRESSOR.format(limit=limit)
    reply = yield Ask(
        initial_messages(prompt, "", (), prompts.with_context(task, context)), purpose="compressor"
    )
    snapshot, before = read_prose(reply), len("".join(context))
    if reply.cut_off:  # the part that is missing may have held a result
        yield Compression("The snapshot was cut off, so it is not used.", before, before)
        return context
    if not 0 < len(snapshot) < before:
        yield Compression(
            "The snapshot was empty or no shorter, so it is not used.", before, before
        )
        return context
    yield Compression(snapshot, before, len(snapshot))
    return [snapshot]
