"""Parallel Plan-Execute: plan tasks, run them side by side, judge the results, and plan again."""

from collections.abc import Callable, Sequence

from agentkit.core import Answer, Ask, Message, Parallel, Phrase, Retry, Steps, Tool
from agentkit.parsing import read_json
from agentkit.patterns.parts.compression import read_compressed
from agentkit.patterns.parts.conversation import bullets, initial_messages
from agentkit.patterns.parts.critic import Critic, critique
from agentkit.patterns.parts.plan_state import PlanState, PlanStep
from agentkit.patterns.parts.summarize import summarize
from agentkit.patterns.plan_execute import prompts
from agentkit.patterns.react import react
from agentkit.tools import describe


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
    context: list[str] = []  # the results and the feedback, which each round passes to the next
    stop_reason = "max_rounds"

    for rounds_done in range(max_rounds):
        brief = prompts.with_context(task, context)
        messages = initial_messages(planner, system_prompt, history, brief)
        plan = yield from make_plan(messages, rounds_done)
        if not plan.steps:
            stop_reason = "no_tasks"
            break

        for order in sorted({step.order for step in plan.steps}):
            group = [step for step in plan.steps if step.order == order]
            branches = [run_step(plan, step, worker, tuple(context), max_retries) for step in group]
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
    """Ask the planner for this round's steps. An unreadable reply gives a plan with no steps."""
    reply = yield Ask(messages, schema=prompts.PLAN, purpose="planner")
    plan = PlanState([], reply, replans=rounds_done)
    parsed = yield from read_json(reply)
    if parsed:
        plan.reply = parsed.reply
        for task in parsed.value["tasks"]:
            if task["instruction"].strip():
                plan.steps.append(PlanStep(task["instruction"], task["order"]))
    yield plan.show(Phrase("The plan for round {number}", number=rounds_done + 1))
    return plan


def run_step(
    plan: PlanState,
    step: PlanStep,
    worker: Callable[[str, Sequence[str]], Steps[Answer]],
    context: Sequence[str],
    max_retries: int,
) -> Steps[str]:
    """Have a worker carry out one step, retry it if it does not finish, and return its result."""
    yield plan.start(step)
    answer = yield from worker(step.text, context)
    for _ in range(max_retries):
        if answer.stop_reason == "finished":
            break
        text = Phrase(
            "The worker stopped ({reason}), and tries again: {step}",
            reason=answer.stop_reason,
            step=step.text,
        )
        yield Retry(text)
        failure = f"An earlier try did not finish: {answer.text}"
        answer = yield from worker(step.text, [*context, failure])
    yield plan.end(step, answer)
    return str(step)


def compress(task: str, context: list[str], limit: int) -> Steps[list[str]]:
    """Return a shorter snapshot of the context, or the context itself if the model gives none."""
    prompt = prompts.COMPRESSOR.format(limit=limit)
    messages = initial_messages(prompt, "", (), prompts.with_context(task, context))
    reply = yield Ask(messages, purpose="compressor")
    snapshot = yield from read_compressed(reply, before=len("".join(context)))
    return [snapshot] if snapshot else context
