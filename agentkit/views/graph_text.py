"""Measure and wrap the text in a graph. All lengths are in em, that is, in font sizes.

A graph is laid out here, but its text is drawn by a browser, in a font that we cannot know. So the
widths are estimates that suit a wide font (DejaVu Sans), and a narrower font leaves a wider margin.
"""

import re
import unicodedata
from collections.abc import Iterator

from agentkit.views.markup import printable

LINE_HEIGHT = 1.25
MAX_LABEL_WIDTH = 70  # of all its lines together; a longer label ends in "…"
MAX_WORD_WIDTH = 14  # a word that is longer than this, and than a line, is broken
_WIDTHS = {
    character: width
    for characters, width in {
        " iljIJ.,:;'|": 0.32,
        'frt!()[]-/\\"': 0.42,
        "abcdeghknopqsuvxyz_?*`": 0.61,
        "0123456789${}EFLPSTY": 0.64,
        "ABCDGHKNOQRUVXZ": 0.76,
        "w#&+<=>^~": 0.84,
    }.items()
    for character in characters
}
# Chinese has no spaces. A line may end after any character, but punctuation stays with it.
_CHINESE = "\u3000-\u9fff\uff00-\uffef"
_WORD = re.compile(f"(?:[{_CHINESE}]|[^ {_CHINESE}]+)[，。、；：？！）》”]* ?")


def text_width(text: str) -> float:
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    is_emoji = character >= "\u2600" and unicodedata.category(character) == "So"
    return 1.3 if is_emoji else _WIDTHS.get(character, 1)


def wrapped(text: str, line_width: float) -> list[str]:
    """Break a label into lines, between its words where that is possible."""
    lines: list[str] = []
    for word in _words(_shortened(text), max(line_width, MAX_WORD_WIDTH)):
        if lines and text_width(lines[-1] + word.rstrip()) <= line_width:
            lines[-1] += word
        else:
            lines.append(word)
    return [line.rstrip() for line in lines]


def _shortened(text: str) -> str:
    text = printable(" ".join(text.split()))
    start = _start_that_fits(text, MAX_LABEL_WIDTH)
    return text if start == text else f"{start.rstrip()}…"


def _words(text: str, max_width: float) -> Iterator[str]:
    for word in _WORD.findall(text):
        while text_width(word.rstrip()) > max_width:
            start = _start_that_fits(word, max_width)
            yield start
            word = word.removeprefix(start)
        yield word


def _start_that_fits(text: str, max_width: float) -> str:
    width = 0.0
    for index, character in enumerate(text):
        width += _character_width(character)
        if width > max_width:
            return text[:index]
    return text
