"""No tools: one request and one reply. Other patterns cost more, so they must do better."""

from collections.abc import Sequence

from agentkit.core import Answer, Ask, Message, Phrase, Steps, Tool
from agentkit.parsing import read_prose
from agentkit.patterns.parts.conversation import initial_messages

PROMPT = "Solve the task, and end with the answer. Answer in the language of the task."


def no_tools(
    task: str, tools: Sequence[Tool], system_prompt: str = "", history: Sequence[Message] = ()
) -> Steps[Answer]:
    """Ask the model once, with no tools: the baseline for every other pattern."""
    reply = yield Ask(initial_messages(PROMPT, system_prompt, history, task))
    if text := read_prose(reply):
        return Answer(text)
    return Answer(Phrase("The model gave no answer."), "bad_format")
