"""Search results as numbered passages, and a check that a quotation really comes from one."""

import re

from agentkit.core import Phrase
from agentkit.parsing.characters import fold_for_comparison

NO_RESULTS = "No results."  # a search tool writes this in place of its numbered passages
MIN_QUOTE_LENGTH = 8  # a shorter quote, such as "the", can be found in any passage
_QUOTE_MARKS_AND_STOPS = ' .。"“”'
_WORD = re.compile(
    r"""
      (?:(?<![\w)])-)? \.? \d+ (?:[.,:/⁄^'–-]-?\d+ | \ \d{3}(?!\d))*      # -1,500.25 or 10-12
        (?:\ ?(?:%|thousand\b|[mb]illion\b|[十百千万亿]+) | [a-z]+)?
    | [负零〇一二两三四五六七八九十百千万亿]+                              # a Chinese number
    | [^\W\u2e80-\U000323af]+ (?:['-][^\W\u2e80-\U000323af]+)*            # can't, non-smoking
    | \S
    """,
    re.VERBOSE,
)


def passages_in(results: str) -> dict[int, str]:
    """Split search results at [1], [2] and so on. A text without numbers is one passage."""
    _, *parts = re.split(r"(?m)^\[(\d{1,3})\] ", results)
    if parts:
        numbered = zip(parts[::2], parts[1::2], strict=True)
        return {int(number): text.strip() for number, text in numbered}
    if not results.strip() or NO_RESULTS in results:
        return {}
    return {1: results.strip()}


def fault_in(quote: str, number: int, passages: dict[int, str]) -> str:
    """Say what is wrong with a citation. Return an empty string if nothing is."""
    if number not in passages:
        return Phrase("There is no passage {number}.", number=number)
    if _quote_length(quote) < MIN_QUOTE_LENGTH:
        return Phrase(
            '"{quote}" is too short to show anything. Quote a whole sentence.', quote=quote
        )
    # Compare whole words and numbers, so that "500 crowns" is not found in "1,500 crowns".
    if _one_word_per_line(quote) not in _one_word_per_line(passages[number]):
        return Phrase('Passage {number} does not say "{quote}".', number=number, quote=quote)
    return ""


def source_of(passage: str) -> str:
    """Return the name of a passage's document, which comes before its first colon, or ""."""
    first_line, _, _ = passage.partition("\n")
    source, colon, _ = first_line.partition(": ")
    return source if colon else ""


def file_of(passage: str) -> str:
    """Return the file that a passage's source begins with, as in "a.md, Fares". Else return ""."""
    found = re.match(r"(.+?\.[A-Za-z]\w{1,7})(?:, |\Z)", source_of(passage))
    return found[1] if found else ""


def format_citation(quote: str, number: int, passages: dict[int, str]) -> str:
    """Write a citation with the name of its source, unless the quotation already has it."""
    source = source_of(passages[number])
    if not source or _one_word_per_line(source) in _one_word_per_line(quote):
        return f"[{number}] {quote}"
    return f"[{number}] {source}: {quote}"


def _quote_length(quote: str) -> int:
    """Count a quote's characters. A Chinese character says more than a letter, so it counts 2."""
    characters = quote.strip(_QUOTE_MARKS_AND_STOPS)
    return sum(2 if character >= "\u3000" else 1 for character in characters)


def _one_word_per_line(text: str) -> str:
    """Put each word, number and sign between two line ends, so that only whole ones can match."""
    plain = " ".join(fold_for_comparison(text).replace("’", "'").replace("−", "-").split())
    return "\n".join(["", *_WORD.findall(plain.strip(_QUOTE_MARKS_AND_STOPS)), ""])
