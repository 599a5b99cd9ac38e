"""Search results as numbered passages, and whether a quotation really stands in one."""

import re
import unicodedata

SHORTEST_QUOTE = 8  # letters, of which a Chinese one counts for two: "the" stands everywhere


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
    wanted = _plain(quote)
    if sum(1 + (letter >= "\u3000") for letter in wanted) < SHORTEST_QUOTE:
        return f'"{quote}" is too short to show anything. Quote a whole sentence.'
    # So that "costs 1" is not found in "costs 14".
    if not re.search(
        rf"(?<![0-9a-z]){re.escape(wanted)}(?![0-9a-z]|[.,]\d)", _plain(passages[number])
    ):
        return f'Passage {number} does not say "{quote}".'
    return ""


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(text.split()).strip(' .。"“”')
