"""The rules that mark an answer. No model judges: numbers must be equal, and words must appear."""

import re
from decimal import Decimal

from agentkit.evals.multiple_choice import options_in, picked_letters
from agentkit.parsing.characters import fold_for_comparison

MATCHES = ("contains", "exact")
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", re.ASCII)
# The ways in which a spreadsheet may write a number, as (thousands separator, decimal point).
_NUMBER_FORMATS = [(",", "."), (".", ","), (" ", ","), (" ", "."), ("'", ".")]
_NUMBER_WORDS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
)  # fmt: skip
_SYNONYMS = {"true": "yes", "false": "no"}  # a spreadsheet turns one into the other


def is_right(answer: str, expected: str, question: str = "", match: str = "contains") -> bool:
    """Say whether the answer matches any of the expected answers, which | separates."""
    accepted = [part.strip() for part in expected.split("|") if part.strip()]
    return any(_matches(answer, text, question, match == "exact") for text in accepted)


def _matches(answer: str, expected: str, question: str, is_exact: bool) -> bool:
    options = options_in(question)
    key = expected.upper() if len(expected) == 1 else expected
    if set(key) <= options.keys() and not is_exact:
        return picked_letters(answer, options) == set(key)
    if re.fullmatch("[A-Ha-h]", expected) and len(_words(_normalise(answer))) > 1:
        # This is multiple choice, but the question does not list its options.
        letters = re.findall(r"(?<![\w'])(?!A [a-z]{3})[A-H](?!\w)", answer, re.ASCII)
        return not is_exact and set(letters) == {expected.upper()}
    answer, expected = _normalise(answer), _normalise(expected)
    if (number := _as_number(expected)) is not None:
        if is_exact:
            return _equal(_as_number(answer.rstrip(".。")), number)
        return _equal(_final_number(answer, _normalise(question)), number)
    if not _words(expected):  # such as "+"
        return expected == answer if is_exact else expected in answer.split()
    if is_exact:
        return _words(expected) == _words(answer)
    return f" {_words(expected)} " in f" {_words(answer)} "


def _normalise(text: str) -> str:
    text = fold_for_comparison(text).replace("−", "-").strip()
    return re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)  # .5 becomes 0.5


def _words(text: str) -> str:
    """Remove punctuation and articles. A number counts as one word, as does a Chinese character."""
    text = re.sub(r"['’]|(?<=\d),(?=\d{3})|\b(?:a|an|the) (?=\w)", "", text)
    number = r"(?:(?<![\w)])-)?\d+(?:[./]\d+)*"
    words = re.findall(rf"{number}|[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+[+#]*", text)
    return " ".join(_SYNONYMS.get(word, word) for word in words)


def _as_number(text: str) -> Decimal | None:
    """Return the text's value if the whole text is one number, such as "$1,234.50"."""
    text = re.sub(r"[$£€¥%]", "", text).strip().removeprefix("+")
    for thousands, point in _NUMBER_FORMATS:
        grouped = rf"[1-9]\d{{0,2}}(?:{re.escape(thousands)}\d{{3}})+"
        if re.fullmatch(rf"-?(?:{grouped}|\d+)(?:{re.escape(point)}\d+)?", text, re.ASCII):
            return Decimal(text.replace(thousands, "").replace(point, "."))
    return None


def _final_number(answer: str, question: str) -> Decimal | None:
    """Return the answer's last number, preferring one that is not in the question.

    So "680 are left of the 950" gives 680 if the question mentions 950.
    """
    lines = [line for line in answer.splitlines() if _numbers(line)]
    if not lines:
        number_words = [word for word in _words(answer).split() if word in _NUMBER_WORDS]
        return Decimal(_NUMBER_WORDS.index(number_words[-1])) if number_words else None
    # Only the last sentence counts, and in an equation only the right-hand side.
    parts = [part for part in re.split(r"=|(?<=[.!?]) ", lines[-1]) if _numbers(part)]
    numbers = _numbers(parts[-1])
    new_numbers = [number for number in numbers if number not in _numbers(question)]
    return new_numbers[-1] if new_numbers else numbers[-1]


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(found.replace(",", "")) for found in _NUMBER.findall(text)]


def _equal(given: Decimal | None, expected: Decimal) -> bool:
    """Compare to the expected precision: 3.33 accepts 3.3333, but 3 accepts only 3."""
    if given is None or expected == expected.to_integral_value():
        return given == expected
    half_of_last_digit = Decimal(5).scaleb(int(expected.as_tuple().exponent) - 1)
    return abs(given - expected) <= half_of_last_digit
