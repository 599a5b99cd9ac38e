"""Wrap text for a terminal. Python's `textwrap` cannot do that for Chinese.

A Chinese character fills two columns, and a line may end after it with no space.
"""

import re
from argparse import HelpFormatter
from unicodedata import east_asian_width

# One Chinese character or one other word, with any punctuation that must stay beside it.
_WORD = re.compile(r"\s*[（“]?(?:[^\s\u3000-\u9fff\uff00-\uffef“”]+|\S)[，。、；：？！）”]*")


def display_width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def wrap(text: str, width: int) -> list[str]:
    """Split a text into lines of at most `width` columns. A longer word is never broken."""
    lines: list[str] = []
    for word in _WORD.findall(" ".join(text.split())):
        if lines and display_width(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    return lines


class WrappingFormatter(HelpFormatter):
    """The usual layout of --help, with our wrapping."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrap(text, width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in wrap(text, width - len(indent)))
