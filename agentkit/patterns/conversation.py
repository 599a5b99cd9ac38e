"""How every pattern opens its conversation, and how it looks back on one."""

from collections.abc import Sequence

from agentkit.core import Message, system, user


def opening(
    prompt: str, system_prompt: str, history: Sequence[Message], task: str
) -> list[Message]:
    """The pattern's own instructions and the user's, then the earlier turns, then the task."""
    return [system(f"{prompt}\n\n{system_prompt or ''}".strip()), *(history or []), user(task)]


def bullets(lines: Sequence[object]) -> str:
    return "\n".join(f"- {line}" for line in lines) or "(nothing)"
