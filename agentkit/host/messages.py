"""Errors and notices in the reader's language.

They are raised and logged in English, so that programs and saved runs read the same everywhere.
Where one is shown, it is matched against the known sentences, in which `{0}` stands for any text.
"""

import json
import re
from functools import cache, lru_cache
from pathlib import Path

from agentkit.host.language import chinese, current_language

LONGEST = 3000  # characters; ours are shorter, unless they quote something at length
MOST_SENTENCES = 8
_GAP = re.compile(r"\{(\d)\}")
_BREAK = re.compile(r"(?<=[.?:]) |\n")


def translated(message: str) -> str:
    """A sentence that is not ours stays as it is."""
    return _in_chinese(message) if current_language() == "zh" else message


@cache
def known_messages() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_name("chinese_messages.json").read_bytes()))


@lru_cache(maxsize=512)
def _in_chinese(message: str, depth: int = 0) -> str:
    if len(message) > LONGEST or depth > MOST_SENTENCES:
        return message
    if whole := _matched(message, depth):
        return whole
    breaks = list(_BREAK.finditer(message))[:MOST_SENTENCES]  # it may be several, strung together
    for gap in breaks:
        if head := _matched(message[: gap.start()], depth):
            return head + gap[0].strip(" ") + _in_chinese(message[gap.end() :], depth + 1)
    if not breaks:
        return message
    return message[: breaks[0].end()] + _in_chinese(message[breaks[0].end() :], depth + 1)


def _matched(text: str, depth: int) -> str:
    if text.endswith(".") and text in chinese():  # a whole sentence that the page says too
        return chinese()[text]
    for pieces, template in _templates():
        if (gaps := _gaps_in(text, pieces)) is not None:
            return _filled(template, [_in_chinese(gap, depth + 1) for gap in gaps])
    return ""


def _filled(template: str, gaps: list[str]) -> str:
    return _GAP.sub(lambda gap: gaps[int(gap[1])], template)


def _gaps_in(text: str, pieces: list[str]) -> list[str] | None:
    """What lies between these pieces, if the text is made of them."""
    if len(pieces) == 1:
        return [] if text == pieces[0] else None
    first, *middle, last = pieces
    if not (text.startswith(first) and text[len(first) :].endswith(last)):
        return None
    gaps, rest = [], text[len(first) : len(text) - len(last)]
    for piece in middle:
        gap, is_there, rest = rest.partition(piece) if piece else ("", "yes", rest)
        if not is_there:
            return None
        gaps.append(gap)
    return [*gaps, rest]


@cache
def _templates() -> list[tuple[list[str], str]]:
    """The wordiest first, as the least likely to fit by chance."""
    split = [(_GAP.split(english)[::2], ours) for english, ours in known_messages().items()]
    return sorted(split, key=lambda template: -len("".join(template[0])))
