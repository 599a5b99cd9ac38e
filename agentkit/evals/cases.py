"""Questions with known answers."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from agentkit.evals import multiple_choice
from agentkit.evals.sheets import Row, read_rows
from agentkit.host.textfiles import FileError
from agentkit.run.recipe import MAX_TASK_CHARS
from agentkit.tools.builtin.formats.workbooks import NEVER_CALCULATED, TURNED_INTO_A_DATE

T = TypeVar("T")

# The headings that each column may go by. Where a sheet has several, the first here counts.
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
    answer: str  # where several will do, they are separated by |
    id: str = ""


def read_cases(path: str | Path) -> list[Case]:
    """From CSV, Excel or JSON Lines with `question`, `answer` and perhaps `id` and options."""
    rows = read_rows(
        path, {"question": QUESTION, "answer": ANSWER}, {"id": ID, **multiple_choice.COLUMNS}
    )
    cases = [_case(row, number) for number, row in enumerate(rows, 1)]
    lack_options = (
        re.fullmatch("[A-H]", case.answer)
        and row.other_cells > 1
        and not multiple_choice.options_in(case.question)
        for case, row in zip(cases, rows, strict=True)
    )
    if all(lack_options):
        raise FileError(f"{rows[0].where} has a letter for its answer. Head its options A, B, C...")
    return cases


def _case(row: Row, number: int) -> Case:
    question, id = task_in(row, "question"), str(row.cells.get("id", number))
    if "B" in row.headings and row.headings["answer"] == row.headings.get("A"):
        raise FileError(f"{row.where} has options, but no column says which is right. Add Answer.")
    for name in row.cells.keys() & set(multiple_choice.LETTERS):
        _check_not_corrupted(str(row.cells[name]), row, f"option {name}")
    if options := multiple_choice.options_of(row):
        key = multiple_choice.answer_key(row, _as_text(row.cells["answer"]), options)
        return Case(multiple_choice.with_options(question, options), key, id)
    return Case(question, _answer(row.cells["answer"], row), id)


def as_cases(cases: str | Path | Iterable[Case | Sequence[Any] | dict[str, Any]]) -> list[Case]:
    """From a file, or from Cases, (question, answer) pairs or dicts with those keys."""
    if isinstance(cases, str | Path):
        return read_cases(cases)
    listed = []
    for number, case in enumerate(cases, 1):
        match case:
            case Case(question, answer, id):
                listed.append(Case(question, _as_text(answer), id or str(number)))
            case (str(question), answer) | {"question": str(question), "answer": answer}:
                listed.append(Case(question, _as_text(answer), str(number)))
            case _:
                raise ValueError(f"Case {number} must be a question and its answer, not {case!r}.")
    return listed


def select_cases(cases: Sequence[T], limit: int | None, skip: int = 0) -> list[T]:
    if skip < 0 or (limit is not None and limit < 1):
        raise ValueError("limit must be 1 or more, and skip 0 or more.")
    if not (chosen := list(cases[skip:][:limit])):
        raise ValueError(f"No case is left to run: there are {len(cases)}, and {skip} are skipped.")
    return chosen


def task_in(row: Row, column: str) -> str:
    if isinstance(task := row.cells[column], list | dict):
        raise FileError(f"{row.where}: the {column} must be text.")
    if len(str(task)) > MAX_TASK_CHARS:
        raise FileError(f"{row.where}: the {column} is over {MAX_TASK_CHARS:,} characters.")
    if task in (NEVER_CALCULATED, TURNED_INTO_A_DATE):
        _check_not_corrupted(task, row, f"the {column}")
    return str(task)


def _as_text(answer: Any) -> str:
    if isinstance(answer, str) and answer.startswith('["'):
        with suppress(ValueError):
            answer = json.loads(answer)
    if isinstance(answer, list | tuple):
        return " | ".join(map(_as_text, answer))
    return f"{Decimal(repr(answer)):f}" if isinstance(answer, float) else str(answer)


def _answer(value: Any, row: Row) -> str:
    if isinstance(value, dict):
        raise FileError(f"{row.where}: the answer must be text, a number or a list of those.")
    text = _as_text(value)
    _check_not_corrupted(text, row, "the answer")
    if row.separator == ";" and re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text):
        whole, decimal = re.sub("[.,]", "", text), f"{text.replace(',', '.')}0"
        raise FileError(f"{row.where}: {text} can be read two ways. Write {whole} or {decimal}.")
    return text


def _check_not_corrupted(text: str, row: Row, what: str) -> None:
    if text == NEVER_CALCULATED:
        raise FileError(
            f"{row.where}: {what} is a formula with no saved result. "
            "Open the file in a spreadsheet program, and save it again."
        )
    if re.fullmatch(r"-?\d(?:[.,]\d+)?E\+\d\d|#[A-Z/0]+[!?]|#N/A|#{3,}", text):
        wrote = "a date" if text == TURNED_INTO_A_DATE else text
        raise FileError(
            f"{row.where}: the spreadsheet wrote {wrote} in place of {what}. "
            "Format that column as text, type it again, and save."
        )
