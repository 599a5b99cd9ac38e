"""The answer at the end of a model's reasoning, and a way to compare two such answers."""

import re

from agentkit.parsing.characters import fold_for_comparison

_LABEL = re.compile(
    r"(?:answer(?: is)?\**\s*[:：]|answer is |答案(?:是|为)?\**[:：]?)[\s*]*(.+)", re.I
)
_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


def final_answer(text: str) -> str:
    """Return what follows the last "Answer:", or the last line if there is no such label."""
    candidates = _LABEL.findall(text) or text.strip().splitlines()
    return str(candidates[-1]).strip(" *") if candidates else ""


def comparable(answer: str) -> str:
    """Simplify an answer, so that equal answers have equal text.

    An answer with exactly one number becomes that number: "1,200 crowns." equals "1200.0".
    """
    answer = fold_for_comparison(answer)
    numbers = _NUMBER.findall(answer)
    if len(numbers) == 1:
        number = str(numbers[0]).replace(",", "")
        return number.rstrip("0").rstrip(".") if "." in number else number
    return " ".join(answer.strip(" .。!*\"'").split())
