"""ReAct: think, act, observe, and go round again. The model writes its actions as text."""

from collections.abc import Sequence

from agentkit.core import Answer, Ask, Call, Message, Steps, Thought, Tool, assistant, user
from agentkit.parsing import STEP_FORMAT, read_step
from agentkit.patterns.conversation import opening
from agentkit.patterns.summarize import summarize
from agentkit.tools import describe

PROMPT = """\
Solve the task step by step with these tools:
{tools}

{step_format}

Give one Action, then stop and wait for its Observation. Answer in the language of the task."""


def react(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Think, act, observe, and repeat until the model can answer."""
    prompt = PROMPT.format(tools=describe(tools), step_format=STEP_FORMAT)
    messages = opening(prompt, system_prompt, history, task)
    work_done = []

    for _ in range(max_steps):
        reply = yield Ask(messages, actions=tools, stop=["\nObservation:"])
        step = yield from read_step(reply)
        if step is None:
            return Answer(reply.text or "The model's reply was empty.", "bad_format", reply=reply)
        yield Thought(step.thought)
        if step.answer is not None:
            return Answer(step.answer)
        result = yield Call(step.tool, step.args)
        messages += [assistant(step.text), user(f"Observation: {result.text}")]
        work_done.append(f"{step.tool}({step.args}) gave: {result.text}")

    reason = f"The limit of {max_steps} steps was reached."
    summary = yield from summarize(
        task, "unfinished", work_done, ["Give the answer."], reason, system_prompt, history
    )
    return Answer(summary, "max_steps")
