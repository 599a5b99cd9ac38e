"""Search results as numbered passages, and whether a quotation really stands in one."""

import re

from agentkit.parsing.characters import folded

MIN_QUOTE_LENGTH = 8  # letters, of which a Chinese one counts for two: "the" stands everywhere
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
    """From lines that begin with [1], [2] and so on. Text with no numbers is one passage."""
    _, *parts = re.split(r"(?m)^\[(\d{1,3})\] ", results)
    if not parts:
        return {} if not results.strip() or "No results." in results else {1: results.strip()}
    return {int(n): text.strip() for n, text in zip(parts[::2], parts[1::2], strict=True)}


def fault_in(quote: str, number: int, passages: dict[int, str]) -> str:
    """What is wrong with a citation; nothing if it holds."""
    if number not in passages:
        return f"There is no passage {number}."
    if sum(1 + (letter >= "\u3000") for letter in quote.strip(' .。"“”')) < MIN_QUOTE_LENGTH:
        return f'"{quote}" is too short to show anything. Quote a whole sentence.'
    # Whole words and numbers, so that "500 crowns" is not found in "1,500 crowns".
    if _one_word_per_line(quote) not in _one_word_per_line(passages[number]):
        return f'Passage {number} does not say "{quote}".'
    return ""


def reference(quote: str, number: int, passages: dict[int, str]) -> str:
    """Write a citation with the name of its source, which a passage has before its first colon."""
    source, colon, _ = passages[number].partition("\n")[0].partition(": ")
    if not colon or _one_word_per_line(source) in _one_word_per_line(quote):
        return f"[{number}] {quote}"
    return f"[{number}] {source}: {quote}"


def _one_word_per_line(text: str) -> str:
    """Put each word, number and sign between two line ends, so that only whole ones can match."""
    plain = " ".join(folded(text).replace("’", "'").replace("−", "-").split())
    return "\n".join(["", *_WORD.findall(plain.strip(' .。"“”')), ""])
