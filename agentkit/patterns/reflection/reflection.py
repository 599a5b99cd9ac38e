"""Reflection: draft an answer, have a critic judge it, and draft again with the feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agentkit.core import Answer, Message, Note, Steps, Tool, user
from agentkit.patterns.function_calling import PROMPT, tool_loop
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.parts.critic import Critic, critique

FEEDBACK = "Feedback: {feedback}\nWith that in mind, answer again: {task}"


@dataclass
class Draft(Note):
    """An answer for the critic to judge. Its card shows how it differs from the previous draft."""

    text: str
    previous: str = ""


def reflection(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    max_reflections: int = 2,
    critic: Critic | None = None,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Draft an answer, and revise it until a critic passes it."""
    messages = initial_messages(PROMPT, system_prompt, history, task)
    start = len(messages)
    previous = ""

    for _ in range(max_reflections + 1):  # the first draft, and then one for each reflection
        steps_used = [message["role"] for message in messages[start:]].count("assistant")
        draft = yield from tool_loop(messages, tools, max_steps - steps_used)
        if draft.stop_reason != "finished":
            return draft
        yield Draft(draft.text, previous)

        evidence = [message["content"] for message in messages if message["role"] == "tool"]
        verdict = yield from critique(task, draft.text, evidence, critic, system_prompt, history)
        if verdict.passed:
            return draft
        messages.append(user(FEEDBACK.format(feedback=verdict.text, task=task)))
        previous = draft.text

    return replace(draft, stop_reason="max_reflections")
