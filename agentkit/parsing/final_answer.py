"""Find the answer at the end of some reasoning, in a form in which two can be compared."""

import re

from agentkit.parsing.characters import folded

_LABEL = re.compile(
    r"(?:answer(?: is)?\**\s*[:：]|answer is |答案(?:是|为)?\**[:：]?)[\s*]*(.+)", re.I
)
_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


def final_answer(text: str) -> str:
    """What follows the last "Answer:"; or else the last line."""
    found = _LABEL.findall(text) or text.strip().splitlines() or [""]
    return str(found[-1]).strip(" *")


def comparable(answer: str) -> str:
    """One number stands for the whole, so that "1,200 crowns." and "1200.0" are one answer."""
    answer = folded(answer)
    if len(numbers := _NUMBER.findall(answer)) == 1:
        number = str(numbers[0]).replace(",", "")
        return number.rstrip("0").rstrip(".") if "." in number else number
    return " ".join(answer.strip(" .。!*\"'").split())
