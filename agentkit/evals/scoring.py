"""Is an answer right? No model judges: a number must be equal, and words must be there."""

import re
from decimal import Decimal

from agentkit.evals.multiple_choice import options_in, picked_letters
from agentkit.parsing.characters import folded

MATCHES = ("contains", "exact")
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", re.ASCII)
# How a spreadsheet may write a number: its thousands mark, and its decimal mark.
_STYLES = [(",", "."), (".", ","), (" ", ","), (" ", "."), ("'", ".")]
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {"true": "yes", "false": "no"}  # a spreadsheet turns one into the other


def is_right(answer: str, expected: str, question: str = "", match: str = "contains") -> bool:
    options = [option.strip() for option in expected.split("|") if option.strip()]
    return any(_matches(answer, option, question, match == "exact") for option in options)


def _matches(answer: str, expected: str, question: str, is_exact: bool) -> bool:
    options = options_in(question)
    key = expected.upper() if len(expected) == 1 else expected
    if set(key) <= options.keys() and not is_exact:
        return picked_letters(answer, options) == set(key)
    if re.fullmatch("[A-Ha-h]", expected) and len(_words(_plain(answer))) > 1:  # multiple choice
        letters = re.findall(r"(?<![\w'])(?!A [a-z]{3})[A-H](?!\w)", answer, re.ASCII)
        return not is_exact and set(letters) == {expected.upper()}
    answer, expected = _plain(answer), _plain(expected)
    if (number := _as_number(expected)) is not None:
        whole = _as_number(answer.rstrip(".。"))
        return _equal(whole if is_exact else _final_number(answer, _plain(question)), number)
    if not _words(expected):  # such as "+"
        return expected == answer if is_exact else expected in answer.split()
    if is_exact:
        return _words(expected) == _words(answer)
    return f" {_words(expected)} " in f" {_words(answer)} "


def _plain(text: str) -> str:
    text = folded(text).replace("−", "-").strip()
    return re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)


def _words(text: str) -> str:
    """Without punctuation and articles. A number is one word, and so is a Chinese character."""
    text = re.sub(r"['’]|(?<=\d),(?=\d{3})|\b(?:a|an|the) (?=\w)", "", text)
    number = r"(?:(?<![\w)])-)?\d+(?:[./]\d+)*"
    words = re.findall(rf"{number}|[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+[+#]*", text)
    return " ".join(_SYNONYMS.get(word, word) for word in words)


def _as_number(text: str) -> Decimal | None:
    text = re.sub(r"[$£€¥%]", "", text).strip().removeprefix("+")
    for thousands, point in _STYLES:
        grouped = rf"[1-9]\d{{0,2}}(?:{re.escape(thousands)}\d{{3}})+"
        if re.fullmatch(rf"-?(?:{grouped}|\d+)(?:{re.escape(point)}\d+)?", text, re.ASCII):
            return Decimal(text.replace(thousands, "").replace(point, "."))
    return None


def _final_number(answer: str, question: str) -> Decimal | None:
    """The last number; but in "680 are left of the 950", not one that the question supplied."""
    if not (lines := [line for line in answer.splitlines() if _numbers(line)]):
        spelt = [word for word in _words(answer).split() if word in _NUMBER_WORDS.split()]
        return Decimal(_NUMBER_WORDS.split().index(spelt[-1])) if spelt else None
    ending = re.split(r"=|(?<=[.!?]) ", lines[-1])
    numbers = next(found for part in reversed(ending) if (found := _numbers(part)))
    return ([number for number in numbers if number not in _numbers(question)] or numbers)[-1]


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(found.replace(",", "")) for found in _NUMBER.findall(text)]


def _equal(given: Decimal | None, expected: Decimal) -> bool:
    """An expected 3.33 accepts 3.3333. A whole number accepts only itself."""
    if given is None or expected == expected.to_integral_value():
        return given == expected
    return abs(given - expected) <= Decimal(5).scaleb(int(expected.as_tuple().exponent) - 1)
