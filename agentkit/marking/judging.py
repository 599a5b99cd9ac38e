"""Turn what happened in a worker into a result, with remarks that name the real causes."""

import re
from collections.abc import Iterator

from agentkit.core.phrase import Phrase
from agentkit.marking.execution import Execution
from agentkit.marking.lesson import Lesson
from agentkit.marking.messages import Message
from agentkit.marking.records import ExerciseResult, PartResult, Result, Words

MAX_CELL_REMARKS = 3
NOT_MARKED = Phrase("{name} has no mark yet. {cause} The teacher must mark it by hand.")
ABOVE_THE_STUB = Phrase(
    "The answer to {name} in cell {used} was marked, although the stub in cell {last} replaces it."
)
DEFINED_AGAIN = Phrase(
    "{name} is defined more than once. The last definition, in cell {last}, was marked."
)
IN_CELL = Phrase("Cell {number}: {problem}")
MORE_CELLS = Phrase("Further cells that failed: {count}.")
NEVER_DEFINED = Phrase("The answer to {name} in cell {number} was not defined: {problem}")


def judge(execution: Execution, rehearsal: Execution, lesson: Lesson) -> Result:
    """Compare a hand-in's execution with the rehearsal, which is that of the teacher's copy."""
    remarks = [execution.why_unfinished] if execution.why_unfinished else []
    exercises = []
    explained: list[int] = []  # the cells whose errors the remarks on exercises have given
    for exercise in rehearsal.loading.scheme if execution.parts else []:
        name = exercise.name
        keys = [(name, position) for position in range(len(exercise.parts))]
        parts = [_part_result(execution, rehearsal, key) for key in keys]
        exercises.append(ExerciseResult(name=name, parts=parts))
        replies = [execution.parts[key] for key in keys if key in execution.parts]
        remarks += _remarks_on_exercise(name, parts, replies, execution, lesson)
        if _has_failed(parts):
            explained += _failed_definitions(name, _cells_that_define(replies), execution)
    remarks += _remarks_on_cells(execution, rehearsal, explained)
    return Result(exercises=exercises, remarks=list(dict.fromkeys(remarks)))


def _part_result(execution: Execution, rehearsal: Execution, key: tuple[str, int]) -> PartResult:
    reply = execution.parts.get(key)
    if not (reply and reply.part):
        return PartResult(outcome="not marked", text=execution.why_unfinished)
    # If the solution passes with the same obstacle, then that is not why this work fails.
    obstacles = [each for each in reply.obstacles if each not in rehearsal.parts[key].obstacles]
    if reply.part.outcome == "wrong" and obstacles:
        text = Words.of(NOT_MARKED, name=key[0], cause=obstacles[0].cause)
        return PartResult(outcome="not marked", text=text)
    return reply.part


def _remarks_on_exercise(
    name: str, parts: list[PartResult], replies: list[Message], execution: Execution, lesson: Lesson
) -> Iterator[Words]:
    yield from (part.text for part in parts if part.outcome == "not marked")
    cells = _cells_that_define(replies)
    earlier = [reply.used for reply in replies if reply.defined_in and reply.used < len(cells) - 1]
    if earlier:
        yield Words.of(ABOVE_THE_STUB, name=name, used=cells[earlier[0]], last=cells[-1])
    if not _has_failed(parts):
        return
    if len(cells) > 1 and not earlier and lesson.defines_once(name):
        yield Words.of(DEFINED_AGAIN, name=name, last=cells[-1])
    for number in _failed_definitions(name, cells, execution):
        problem = execution.cells[number].error
        yield Words.of(NEVER_DEFINED, name=name, number=number, problem=problem)


def _has_failed(parts: list[PartResult]) -> bool:
    return any(part.outcome in ("wrong", "not begun") for part in parts)


def _cells_that_define(replies: list[Message]) -> list[int]:
    return max((reply.defined_in for reply in replies), key=len, default=[])


def _failed_definitions(name: str, defined_in: list[int], execution: Execution) -> list[int]:
    """Return the cells that have `def name`, but failed without defining it."""
    return [
        number
        for number, reply in execution.cells.items()
        if reply.error and number not in defined_in
        if re.search(rf"\bdef\s+{name}\b", execution.code[number - 1])
    ]


def _remarks_on_cells(
    execution: Execution, rehearsal: Execution, explained: list[int]
) -> list[Words]:
    """Name the first cells that failed, except those that fail in the teacher's copy as well."""
    usual = [(rehearsal.code[number - 1], cell.error) for number, cell in rehearsal.cells.items()]
    remarks: list[Words] = []
    for number, cell in sorted(execution.cells.items()):
        is_news = number not in explained and (execution.code[number - 1], cell.error) not in usual
        if cell.error and is_news:
            problem = cell.obstacles[0].cause if cell.obstacles else cell.error
            remarks.append(Words.of(IN_CELL, number=number, problem=problem))
    if more := remarks[MAX_CELL_REMARKS:]:
        count = Words.of(MORE_CELLS, count=len(more))
        return [*remarks[:MAX_CELL_REMARKS], count]
    return remarks
