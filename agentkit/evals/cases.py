"""Questions with known answers."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from agentkit.evals.sheets import Row, read_rows
from agentkit.recipe import MAX_TASK_CHARS
from agentkit.textfiles import FileError

T = TypeVar("T")

QUESTION = ("question", "questions", "task", "prompt", "input", "q", "问题", "题目")
ANSWER = ("answer", "answers", "expected", "expected answer", "correct answer", "a", "答案")
ID = ("id", "编号", "序号")


@dataclass(frozen=True)
class Case:
    question: str
    answer: str  # where several will do, they are separated by |
    id: str = ""


def read_cases(path: str | Path) -> list[Case]:
    """From CSV or JSON Lines with the columns `question`, `answer` and, if you like, `id`."""
    rows = read_rows(path, {"question": QUESTION, "answer": ANSWER}, {"id": ID})
    return [
        Case(
            task_in(row, "question"), _answer(row.cells["answer"], row), str(row.cells.get("id", n))
        )
        for n, row in enumerate(rows, 1)
    ]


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


def some(cases: Sequence[T], limit: int | None, skip: int = 0) -> list[T]:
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
    if re.fullmatch(r"-?\d(?:[.,]\d+)?E\+\d\d|#[A-Z/0]+[!?]|#N/A|#{3,}", text):
        raise FileError(
            f"{row.where}: the spreadsheet wrote {text} in place of the answer. "
            "Format that column as text, and save again."
        )
    if row.separator == ";" and re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text):
        whole, decimal = re.sub("[.,]", "", text), f"{text.replace(',', '.')}0"
        raise FileError(f"{row.where}: {text} can be read two ways. Write {whole} or {decimal}.")
    return text
