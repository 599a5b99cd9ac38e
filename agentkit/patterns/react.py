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
STOP = ["\nObservation:"]  # or the model would go on to make the tool's result up


def react(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Think, act, observe, and repeat until the model can answer."""
    messages = opening(react_prompt(tools), system_prompt, history, task)
    start = len(messages)
    if answer := (yield from react_loop(messages, tools, max_steps)):
        return answer

    done = [message["content"] for message in messages[start:]]
    reason = f"The limit of {max_steps} steps was reached."
    left = ["Whatever the answer still needs."]
    summary = yield from summarize(task, "unfinished", done, left, reason, system_prompt, history)
    return Answer(summary, "max_steps")


def react_loop(
    messages: list[Message], tools: Sequence[Tool], max_steps: int
) -> Steps[Answer | None]:
    """The loop itself. It adds each turn to `messages`, and gives None if the steps run out."""
    for _ in range(max_steps):
        reply = yield Ask(messages, actions=tools, stop=STOP)
        step = yield from read_step(reply)
        if step is None:
            return Answer(reply.text or "The model's reply was empty.", "bad_format", reply=reply)
        yield Thought(step.thought)
        if step.answer is not None:
            return Answer(step.answer)
        result = yield Call(step.tool, step.args)
        messages += [assistant(step.text), user(f"Observation: {result.text}")]
    return None


def react_prompt(tools: Sequence[Tool]) -> str:
    return PROMPT.format(tools=describe(tools), step_format=STEP_FORMAT)
