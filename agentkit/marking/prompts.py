"""Recognise the lines that ask for a written answer, such as "**Your answer** (2 points):"."""

import re

_POINTS = (
    r"[(\[（【] ?(?P<points>\d{1,4}(?:[.,]\d{1,2})?) ?(?:points?|pts?\.?|marks?|分) ?[)\]）】]"
)
_STYLE = r"[\s*_#>]{0,8}"
_LABEL = re.compile(
    rf"{_STYLE}(?:(?:your |my )?answer|(?:你的|我的)?(?:回答|答案)|答){_STYLE}"
    rf"(?:[:：]?{_STYLE}{_POINTS}[*_]{{0,3}} ?[:：]?|[:：]|$)(?:[*_]{{1,3}}(?![A-Za-z]))?",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"[*_\[(（<]{0,4}(?:(?:(?:write|type|put|enter) )?your (?:answer|response) (?:goes )?here"
    r"|请?在(?:此处?|这里)(?:作答|回答|(?:写下|写|填写|输入)(?:你的)?(?:答案|回答)))"
    r"[.。…:：*_\])）>]{0,8}",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    rf"^{_STYLE}(?:question |q|问题 ?|第 ?)?(\d{{1,3}}(?:\.\d+)?[a-z]?)(?:[.:：、)*]| ?[(（题]|$)",
    re.IGNORECASE | re.MULTILINE,
)


def prompts_in(lines: list[str]) -> list[int]:
    """Return the numbers of the lines of a teacher's cell that ask for an answer."""
    prompts, is_in_code = [], False
    for number, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            is_in_code = not is_in_code
        elif not is_in_code and _asks_for_an_answer(line, lines[number + 1 :]):
            prompts.append(number)
    return prompts


def without_prompt(line: str) -> str | None:
    """Return a line without the label or the placeholder of an answer, or None if it has none."""
    label = _LABEL.match(line)
    rest, placeholders = _PLACEHOLDER.subn("", line[label.end() :] if label else line)
    return rest.strip() if label or placeholders else None


def has_label(line: str) -> bool:
    return bool(_LABEL.match(line))


def points_in(text: str) -> float | None:
    match = re.search(_POINTS, text, re.IGNORECASE)
    return float(match["points"].replace(",", ".")) if match else None


def number_in(question: str) -> str | None:
    """Return the number that the teacher gave to a question, as in "**3.** Why?"."""
    match = _NUMBER.search(question)
    return match[1] if match else None


def is_blank(text: str) -> bool:
    """Say whether a text is empty, or is only a row of dots or a line to write on."""
    return not text.strip(" \t\n*_.…>#。")


def _asks_for_an_answer(line: str, later_lines: list[str]) -> bool:
    if placeholder := _PLACEHOLDER.search(line):
        return is_blank(re.sub(_POINTS, "", line[placeholder.end() :]).strip(":： "))
    label = _LABEL.match(line)
    if not label:
        return False
    if label["points"] or re.search("your|你的", label[0], re.IGNORECASE):
        return True
    # A bare "Answer:" with words after it is the teacher's own answer to an example.
    below = next((later for later in later_lines if not is_blank(later)), "")
    return is_blank(line[label.end() :]) and (not below or number_in(below) is not None)
