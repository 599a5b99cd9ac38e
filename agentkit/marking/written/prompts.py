"""Recognise the lines that ask for a written answer, such as "**Your answer** (2 points):"."""

import re

_AMOUNT = r"(?P<points>\d{1,4}(?:[.,]\d{1,2})?) ?(?:points?\b|pts?\b\.?|marks?\b|分(?![钟析类之]))"
_POINTS = rf"[(\[（【] ?{_AMOUNT} ?[)\]）】]"
_POINTS_AMONG_WORDS = re.compile(
    r"(?:[(\[（【](?:[^()\[\]（）\n]{0,80}?(?:\D,|, |[;，；、]))?|[-–—,，](?=[^()\n]{1,20}[:：]))"
    rf" ?(?:worth |up to |max\.? |本题|共|满分)? ?{_AMOUNT}[*_ ]{{0,3}}[)\]）】,;，；、:：]",
    re.IGNORECASE,
)
_STYLE = r"[\s*_#>]{0,8}"
# This label is removed from any line of a student's, so it must leave no room for their own words.
_LABEL = re.compile(
    rf"{_STYLE}(?:(?:your |my )?answer|(?:你的|我的)?(?:回答|答案)|答){_STYLE}"
    rf"(?:[:：]?{_STYLE}{_POINTS}[*_]{{0,3}} ?[:：]?|[:：]|$)(?:[*_]{{1,3}}(?![A-Za-z]))?",
    re.IGNORECASE,
)
_PART = (
    r"(?:question |part |q|问题 ?|第 ?)?"
    r"(?:\d{1,3}[a-z]?|(?:\d{1,3} ?)?[(（](?:[a-h]|[ivx]{1,3}|\d{1,2})[)）]|[a-h]\b\)?)"
    r"(?: ?小?[题问])?"
)
_TEACHERS_LABEL = re.compile(
    rf"{_STYLE}(?:对? ?(?P<before>{_PART})[.、]?{_STYLE}的?)?"
    r"(?P<owner>(?:(?:write|type|give) )?your |my |请?(?:写下|写出)?你的|我的|请)?"
    r"(?:short |written |final )?(?:(?P<answer>answers?|回答|答案|作答|解答|答)"
    r"|(?:response|explanation|reason|reflection|prediction|observation|conclusion|comment)s?"
    r"|reasoning|analysis|discussion|justification|interpretation|thoughts"
    r"|解释|理由|分析|思考|反思|预测|观察|结论|看法|想法|说明)"
    rf"(?: below)?{_STYLE}(?:(?:to |for )?(?P<after>{_PART}))?"
    rf"(?:{_STYLE}[(\[（【][^()\[\]（）\n]{{1,80}}[)\]）】]|{_STYLE}[-–—,，] ?{_AMOUNT}){{0,3}}"
    rf"{_STYLE}(?:(?P<colon>[:：])(?:[*_]{{1,3}}(?![A-Za-z]))?|$)",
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


def label_of(prompt: str) -> str:
    """Return the label with which a teacher's line begins, or "" if it has none."""
    label = _TEACHERS_LABEL.match(prompt) or _LABEL.match(prompt)
    return label[0].strip() if label else ""


def part_in(prompt: str) -> str:
    """Return the part of a question that a label names: "(a)" for "Your answer to (a):"."""
    label = _TEACHERS_LABEL.match(prompt)
    return (label["before"] or label["after"] or "") if label else ""


def points_in(text: str) -> float | None:
    match = _POINTS_AMONG_WORDS.search(text)
    return float(match["points"].replace(",", ".")) if match else None


def mentions_points(text: str) -> bool:
    return bool(re.search(_AMOUNT, text, re.IGNORECASE))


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
    label = _TEACHERS_LABEL.match(line)
    if not label:
        return bool(_LABEL.match(line))  # as in "Your answer (2 points) in one sentence"
    has_points = points_in(line) is not None
    is_addressed = re.search("your|你的", label["owner"] or "", re.IGNORECASE)
    if (has_points and is_addressed) or (label["answer"] and (has_points or is_addressed)):
        return True
    # With words after it, "Answer:" is the teacher's own answer, and "Your thoughts:" is a heading.
    below = next((later for later in later_lines if not is_blank(later)), "")
    is_last = not below or number_in(below) is not None or bool(label_of(below))
    is_clear = label["answer"] or (label["colon"] and (has_points or is_addressed))
    return bool(is_clear) and is_blank(line[label.end() :]) and is_last
