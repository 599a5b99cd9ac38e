"""Cases, which are questions that usually have known answers, and reading them from a file."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from agentkit.core import Json, Phrase
from agentkit.evals.multiple_choice import (
    LETTERS,
    OPTION_COLUMNS,
    answer_key,
    options_in,
    options_of,
    with_options,
)
from agentkit.evals.sheets import Row, read_rows
from agentkit.host.textfiles import FileError
from agentkit.run.recipe import MAX_TASK_CHARS
from agentkit.tools.builtin.formats.workbooks import NEVER_CALCULATED, TURNED_INTO_A_DATE

T = TypeVar("T")

# The headings that each column may have. If a sheet has several, the first in this list is used.
QUESTION = (
    "question", "questions", "task", "prompt", "input", "q", "问题", "题目", "question text",
    "stem", "题干", "试题", "题目内容", "問題", "題目", "題幹", "試題",
)  # fmt: skip
ANSWER = (
    "answer", "answers", "expected", "expected answer", "correct answer", "答案", "correct answers",
    "right answer", "correct option", "correct choice", "correct letter", "answer key", "correct",
    "key", "solution", "ans", "正确答案", "参考答案", "标准答案", "正确选项", "正確答案",
    "參考答案", "標準答案", "正確選項", "正解", "a",
)  # fmt: skip
ID = ("id", "编号", "序号")


@dataclass(frozen=True)
class Case:
    question: str
    answer: str = ""  # if several answers are right, they are separated by |
    id: str = ""
    state: Json = field(default_factory=dict, kw_only=True, hash=False)  # the tools start with it
    # Anything else that a scorer needs, such as a file's other columns.
    extra: Json = field(default_factory=dict, kw_only=True, compare=False)
    # An earlier case with the same question and state. The statistics count the two as one.
    repeat_of: "Case | None" = field(default=None, kw_only=True, compare=False, repr=False)


def read_cases(path: str | Path, needs_answers: bool = True) -> list[Case]:
    """Read CSV, Excel or JSON Lines with `question`, `answer`, and perhaps `id` and options."""
    required: dict[str, Sequence[str]] = {"question": QUESTION, "answer": ANSWER}
    optional: dict[str, Sequence[str]] = {"id": ID, **OPTION_COLUMNS}
    if not needs_answers:
        optional["answer"] = required.pop("answer")
    rows = read_rows(path, required, optional)
    cases = [_case(row, number, needs_answers) for number, row in enumerate(rows, 1)]
    if all(map(_has_unrecognised_options, cases, rows)):
        raise FileError(
            Phrase(
                "{where} has a letter for its answer, but no options. "
                "Give its options the headings A, B, C and so on.",
                where=rows[0].where,
            )
        )
    return cases


def _has_unrecognised_options(case: Case, row: Row) -> bool:
    """Say whether a row looks like multiple choice whose options have unknown headings."""
    is_a_letter = re.fullmatch("[A-H]", case.answer) is not None
    return is_a_letter and len(row.other_cells) > 1 and not options_in(case.question)


def _case(row: Row, number: int, needs_answer: bool) -> Case:
    question = task_in(row, "question")
    id = str(row.cells.get("id", number))
    # The heading "A" means the answer in a "Q,A" sheet, but the first option beside a "B".
    if "B" in row.headings and row.headings.get("answer", "") == row.headings.get("A"):
        raise FileError(
            Phrase(
                "{where} has options, but no column says which is right. Add a column Answer.",
                where=row.where,
            )
        )
    for letter in LETTERS:
        if letter in row.cells:
            _check_not_corrupted(
                str(row.cells[letter]), row, Phrase("option {letter}", letter=letter)
            )
    answer = ""
    if options := options_of(row):
        question = with_options(question, options)
    if "answer" in row.cells and options:
        answer = answer_key(row, _as_text(row.cells["answer"]), options)
    elif isinstance(row.cells.get("answer"), dict) and not needs_answer:  # for a scorer to read
        answer = json.dumps(row.cells["answer"], ensure_ascii=False)
    elif "answer" in row.cells:
        answer = _answer_in(row)
    extra = dict([*row.other_blanks, *row.other_cells])
    return Case(question, answer, id, state=_state_in(row), extra=extra)


def _state_in(row: Row) -> Json:
    """Return the JSON object in the column "state". In a quiz, that column may hold "Texas"."""
    cells = {heading.casefold(): cell for heading, cell in row.other_cells}
    state = cells.get("state")
    if isinstance(state, str) and state.startswith("{"):
        try:
            state = json.loads(state)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise FileError(
                Phrase(
                    "{where}: the state is not valid JSON: {cause}.", where=row.where, cause=cause
                )
            ) from None
    return state if isinstance(state, dict) else {}


def as_cases(cases: str | Path | Iterable[Any], needs_answers: bool = True) -> list[Case]:
    """Make cases from a file, or from Cases, questions, (question, answer) pairs or dicts."""
    if isinstance(cases, str | Path):
        cases = read_cases(cases, needs_answers)
    converted = []
    seen = Counter[tuple[str, str]]()
    first_with: dict[str, Case] = {}
    for number, given in enumerate(cases, 1):
        case = _as_case(given)
        if case is None or (needs_answers and case.answer in ("", None)):
            raise ValueError(
                Phrase(
                    "Case {number} must be a question and its answer, not {value}. "
                    "With `score=`, the answer may be left out.",
                    number=number,
                    value=repr(given),
                )
            )
        answer = "" if case.answer is None else _as_text(case.answer)
        id = str(case.id or number)
        seen[id, case.question] += 1
        if seen[id, case.question] > 1:  # otherwise it would pass for another trial of the first
            id += f" ({seen[id, case.question]})"
        case = replace(case, answer=answer, id=id)
        first = first_with.setdefault(f"{case.question} {case.state}", case)
        converted.append(case if first is case else replace(case, repeat_of=first))
    return converted


def _as_case(given: Any) -> Case | None:
    match given:
        case Case():
            return given
        case str(question):
            return Case(question)
        case (str(question), answer):
            return Case(question, answer)
        case {"question": str()}:
            extra: Json = dict(given)
            question, answer, id = (extra.pop(key, "") for key in ("question", "answer", "id"))
            return Case(question, answer, id, state=extra.pop("state", {}), extra=extra)
    return None


def select_cases(cases: Sequence[T], limit: int | None, skip: int = 0) -> list[T]:
    if skip < 0 or (limit is not None and limit < 1):
        raise ValueError(Phrase("limit must be 1 or more, and skip must be 0 or more."))
    selected = list(cases[skip:][:limit])
    if not selected:
        raise ValueError(
            Phrase(
                "No case is left to run: there are {count}, and {skip} are skipped.",
                count=len(cases),
                skip=skip,
            )
        )
    return selected


def check_choices(values: Iterable[str], choices: Collection[str]) -> None:
    for value in values:
        if value not in choices:
            raise ValueError(
                Phrase(
                    "{value} is not one of {choices}.",
                    value=repr(value),
                    choices=", ".join(choices),
                )
            )


def task_in(row: Row, column: str) -> str:
    """Return the text in this column, and check that it can be a run's task."""
    task = row.cells[column]
    what = Phrase("the question") if column == "question" else Phrase("the text")
    if isinstance(task, list | dict):
        raise FileError(Phrase("{where}: {what} must be a string.", where=row.where, what=what))
    if len(str(task)) > MAX_TASK_CHARS:
        raise FileError(
            Phrase(
                "{where}: {what} is over {limit} characters.",
                where=row.where,
                what=what,
                limit=f"{MAX_TASK_CHARS:,}",
            )
        )
    if task in (NEVER_CALCULATED, TURNED_INTO_A_DATE):
        _check_not_corrupted(task, row, what)
    return str(task)


def _as_text(answer: Any) -> str:
    """Return an answer as text, with | between the items of a list."""
    if isinstance(answer, str) and answer.startswith('["'):
        with suppress(ValueError):
            answer = json.loads(answer)
    if isinstance(answer, list | tuple):
        return " | ".join(map(_as_text, answer))
    if isinstance(answer, float):
        return f"{Decimal(repr(answer)):f}"  # 0.00001, and not 1e-05
    return str(answer)


def _answer_in(row: Row) -> str:
    if isinstance(row.cells["answer"], dict):
        raise FileError(
            Phrase(
                "{where}: the answer must be text, a number or a list of those.", where=row.where
            )
        )
    text = _as_text(row.cells["answer"])
    _check_not_corrupted(text, row, Phrase("the answer"))
    if row.separator == ";" and re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text):
        raise FileError(
            Phrase(
                "{where}: {number} can be read in two ways. Write {whole} or {decimal}.",
                where=row.where,
                number=text,
                whole=re.sub("[.,]", "", text),
                decimal=text.replace(",", ".") + "0",
            )
        )
    return text


def _check_not_corrupted(text: str, row: Row, what: Phrase) -> None:
    """Refuse a cell whose value a spreadsheet has lost, as in 1.23457E+11, #DIV/0! or #####."""
    if text == NEVER_CALCULATED:
        raise FileError(
            Phrase(
                "{where}: {what} is a formula with no saved result. "
                "Open the file in a spreadsheet program, and save it again.",
                where=row.where,
                what=what,
            )
        )
    if re.fullmatch(r"-?\d(?:[.,]\d+)?E\+\d\d|#[A-Z/0]+[!?]|#N/A|#{3,}", text):
        raise FileError(
            Phrase(
                "{where}: the spreadsheet wrote {value} in place of {what}. "
                "Format that column as text, type the value again, and save.",
                where=row.where,
                value=Phrase("a date") if text == TURNED_INTO_A_DATE else text,
                what=what,
            )
        )
