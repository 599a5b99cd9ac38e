"""Is an answer right? No model judges: a number must be equal, and words must be there."""

import re
import unicodedata
from decimal import Decimal

MATCHES = ("contains", "exact")
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", re.ASCII)
# How a spreadsheet may write a number: its thousands mark, and its decimal mark.
_STYLES = [(",", "."), (".", ","), (" ", ","), (" ", "."), ("'", ".")]
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {"true": "yes", "false": "no"}  # a spreadsheet turns one into the other


def is_right(answer: str, expected: str, question: str = "", match: str = "contains") -> bool:
    answer, question = _plain(answer), _plain(question)
    for option in _plain(expected).split(" | "):
        if (number := _as_number(option)) is not None and match != "exact":
            right = _equal(_number_given(answer, question), number)
        elif number is not None:
            right = _equal(_as_number(answer.rstrip(".。")), number)
        elif not _words(option):  # such as "+" or "a"
            right = option in answer.split() if match != "exact" else option == answer
        elif match == "exact":
            right = _words(option) == _words(answer)
        else:
            right = f" {_words(option)} " in f" {_words(answer)} "
        if right:
            return True
    return False


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").casefold().strip()


def _words(text: str) -> str:
    """Without punctuation and articles. Each Chinese character counts as a word."""
    words = re.findall(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+[+#]*", re.sub("['’]", "", text))
    return " ".join(_SYNONYMS.get(w, w) for w in words if w not in ("a", "an", "the"))


def _as_number(text: str) -> Decimal | None:
    text = re.sub(r"[$£€¥%]", "", text).strip().removeprefix("+")
    for thousands, point in _STYLES:
        grouped = rf"[1-9]\d{{0,2}}(?:{re.escape(thousands)}\d{{3}})+"
        if re.fullmatch(rf"-?(?:{grouped}|\d+)(?:{re.escape(point)}\d+)?", text, re.ASCII):
            return Decimal(text.replace(thousands, "").replace(point, "."))
    return None


def _number_given(answer: str, question: str) -> Decimal | None:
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
