"""The labels of a ReAct reply, such as `Thought:`, in any formatting, such as `**Action 2：**`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SPELLINGS = {
    "input": r"action[ _]?input|行动输入|动作输入",
    "action": r"action|行动|动作",
    "thought": r"thought|思考|想法",
    "observation": r"observation|观察结果|观察",
    "answer": r"final[ _]answer|最终答案",
}
_WORDS = "|".join(f"(?P<{name}>{spelling})" for name, spelling in _SPELLINGS.items())
_LABEL = re.compile(
    # A label begins a line. With a capital letter, it may also begin a sentence or precede JSON.
    r"(?:^[ \t>#*_`-]{0,12}(?:\d{1,2}\. [*_]{0,2})?|(?<=[.!?。]) ?\*{0,2}(?=(?-i:[AF]))"
    r"|(?<= )(?=(?-i:Action): ?\{))"
    rf"(?:{_WORDS}) ?\d{{0,3}}(?:[*_]{{0,2}} ?[:：](?:\*\*|__|\*(?=\s))?)",
    re.IGNORECASE | re.MULTILINE,
)
# A server that stops at "Observation:" may leave the first letters of it behind.
_STOP_WORD_REMNANT = re.compile(r"\n[ *]{0,4}Obs(e(r(v(a(t(i(on?)?)?)?)?)?)?)?\s*\Z")


class Label(NamedTuple):
    name: str
    start: int
    end: int
    begins_line: bool


def find_labels(text: str) -> Iterator[Label]:
    for match in _LABEL.finditer(text):
        begins_line = match.start() == 0 or text[match.start() - 1] == "\n"
        yield Label(str(match.lastgroup), match.start(), match.end(), begins_line)


def first_label(text: str) -> Label | None:
    return next(find_labels(text), None)


def split_at_next_label(text: str) -> tuple[str, str]:
    """Return the text up to the next label, and the rest. A label at the very start is skipped."""
    for label in find_labels(text):
        if label.start > 0:
            return text[: label.start].strip(), text[label.start :]
    return text.strip(), ""


def without_stop_word(text: str) -> str:
    return _STOP_WORD_REMNANT.sub("", text)
