"""What an error's wording advises. A small model often reads past that, so code looks too."""

import re
from collections.abc import Iterable

_PASSING = r"busy|again|retry|later|timed? ?out|temporar|unavailable|too many|connect|HTTP 5"
_ORDER = r"\b(first|before|then|until|after|yet)\b"
_CHOICES = (
    r"\d ?(to|and) ?\d|(?<![\w-])\d+ ?- ?\d+(?![\w-])"  # a range, but not a date
    r"|at (most|least)|up to \d|\b(max|minimum|limit|range)|one of|, \w+,? or |, \w+, |\w\|\w"
)
_FORM = r"\b(like|such as|e\.g|for example|expected|form|format)\b"
_SUGGESTION = r"\b(must be|should be|did you mean|similar|closest|nearest|instead|use|try)\b"
_ELSEWHERE = r"\b(instead|use|try|call|tool|see|not an?)\b"


def may_pass(error: str) -> bool:
    return _says(_PASSING, error)


def sets_an_order(error: str) -> bool:
    return _says(_ORDER, error)


def offers_choices(error: str) -> bool:
    return _says(_CHOICES, error)


def shows_a_form(error: str) -> bool:
    return _says(_FORM, error)


def points_elsewhere(error: str) -> bool:
    return _says(_ELSEWHERE, error) or sets_an_order(error)


def suggests_a_way(error: str) -> bool:
    return _says(_SUGGESTION, error) or offers_choices(error) or shows_a_form(error)


def mentioned(names: Iterable[str], error: str) -> list[str]:
    return [name for name in names if re.search(rf"\b{re.escape(name)}\b", error)]


def _says(words: str, error: str) -> bool:
    return bool(re.search(words, error, re.IGNORECASE))
