"""How every pattern opens its conversation, and how it looks back on one."""

import re
from collections.abc import Sequence

from agentkit.core import Json, Message, Result, system, user

# Without this, a small model translates the names before it searches, and answers in English.
IN_CHINESE = "The user writes in Chinese. Keep names in Chinese, and give the answer in Chinese."
# Without this, a small model searches for a missing fact again and again, until its steps run out.
REPEAT_REMINDER = (
    "You have seen this result before. If another try will not help, stop now: "
    "answer, or say that you could not find it."
)


def initial_messages(
    prompt: str, system_prompt: str, history: Sequence[Message], task: str
) -> list[Message]:
    """The pattern's own instructions and the user's, then the earlier turns, then the task."""
    instructions = [prompt, IN_CHINESE if is_chinese(task) else "", system_prompt]
    return [system("\n\n".join(filter(None, instructions)).strip()), *(history or []), user(task)]


def observation_text(tool: str, args: Json | str, result: Result, earlier: set[str]) -> str:
    """A result as the model reads it: with a reminder, if the same call has given it before."""
    this = f"{tool} {args} {result.text}"
    is_a_repeat = this in earlier and not result.error
    earlier.add(this)
    return f"{result.excerpt}\n\n{REPEAT_REMINDER}" if is_a_repeat else result.excerpt


def is_chinese(text: str) -> bool:
    """An English question may well quote a word or two of Chinese."""
    characters, english_words = re.findall("[\u4e00-\u9fff]", text), re.findall("[a-z]+", text)
    is_japanese = re.search("[\u3040-\u30ff]", text)
    return len(characters) > min(len(english_words), 4) and not is_japanese


def bullets(lines: Sequence[object]) -> str:
    return "\n".join(f"- {line}" for line in lines) or "(nothing)"
