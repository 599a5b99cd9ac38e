"""The rows of a lesson's sheet and of the gradebook."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from agentkit.core.phrase import join_phrases
from agentkit.host.language import translate
from agentkit.marking.gradebook import columns
from agentkit.marking.gradebook.marks import Mark, Marks, plain, sum_of
from agentkit.marking.gradebook.remarks import remarks_on_lesson, remarks_on_sheet
from agentkit.marking.gradebook.stored import ADDED, StoredLesson, Table


@dataclass
class Row:
    key: str
    cells: dict[str, object]
    marks: dict[str, Mark] = field(default_factory=dict)  # by their columns
    is_added: bool = False  # by the teacher


@dataclass
class Grid:
    columns: list[str]  # ours, without the teacher's own
    rows: list[Row]


def sheet_grid(lesson: StoredLesson, lesson_marks: list[Marks]) -> Grid:
    headings = [
        *(columns.FILE, columns.STUDENT),
        *map(columns.mark_column, lesson.points),
        *(columns.TOTAL, columns.OUT_OF, columns.REMARKS, columns.FEEDBACK),
        *(columns.comment_column(question.name) for question in lesson.questions),
        columns.EACH_OUT_OF,
    ]
    remarks = remarks_on_sheet(lesson, lesson_marks)
    rows = []
    for marks in lesson_marks:
        row = _row(lesson.sheet, marks.key, marks.student, lesson.points, remarks[marks.key])
        row.marks = marks.cells
        row.cells |= {column: mark.cell for column, mark in row.marks.items()}
        if marks.hand_in:
            row.cells[columns.FILE] = marks.hand_in.file
            row.cells[columns.FEEDBACK] = f"{lesson.name}/{lesson.page_names[marks.key]}"
        row.is_added = not marks.hand_in
        rows.append(row)
    return Grid(headings, [*rows, *_rows_without_a_student(lesson.sheet)])


def gradebook_grid(
    table: Table, lessons: Mapping[str, StoredLesson], all_marks: Mapping[str, list[Marks]]
) -> Grid:
    points = {name: sum(lessons[name].points.values()) for name in lessons if all_marks[name]}
    work: defaultdict[str, dict[str, list[Marks]]] = defaultdict(dict)
    students: dict[str, str] = {}  # by the keys of their rows
    for name in points:
        for marks in all_marks[name]:
            work[marks.person].setdefault(name, []).append(marks)
            students.setdefault(marks.person, marks.student)
    for key in table.typed:
        if not key.startswith(ADDED):
            students.setdefault(key, table.texts_of(key).get(columns.STUDENT, key))

    rows = []
    for key, student in sorted(students.items()):
        own_work = work[key]
        each = {name: lesson_mark(table, key, name, own_work.get(name, [])) for name in points}
        remarks = [
            remark
            for name, mark in each.items()
            for remark in remarks_on_lesson(name, mark, own_work.get(name, []))
        ]
        row = _row(table, key, student, points, remarks)
        row.cells |= {name: mark.cell for name, mark in each.items()}
        total = sum_of(each.values())
        row.cells[columns.TOTAL] = "" if total is None else plain(total)
        rows.append(replace(row, marks=each, is_added=not own_work))
    last = (columns.TOTAL, columns.OUT_OF, columns.REMARKS, columns.EACH_OUT_OF)
    return Grid([columns.STUDENT, *points, *last], [*rows, *_rows_without_a_student(table)])


def lesson_mark(table: Table, key: str, lesson: str, hand_ins: list[Marks]) -> Mark:
    """Return a student's mark for a lesson, which is that of their best hand-in."""
    totals = [marks.total.points for marks in hand_ins if marks.total.points is not None]
    about = "".join(marks.total.about for marks in hand_ins) or "nothing"
    typed = table.typed.get(key, {}).get(lesson)
    return Mark(max(totals, default=None), float("inf"), typed, about)


def _row(
    table: Table, key: str, student: str, points: Mapping[str, float], remarks: list[str]
) -> Row:
    """Begin a row with the teacher's typing, and with the cells that both kinds of table have."""
    ours: dict[str, object] = {
        columns.STUDENT: student,
        columns.OUT_OF: plain(sum(points.values())),
        columns.EACH_OUT_OF: ", ".join(f"{name}: {plain(most)}" for name, most in points.items()),
        columns.REMARKS: translate(join_phrases(remarks, " | ")),
    }
    return Row(key, _typed_cells(table, key) | ours)


def _rows_without_a_student(table: Table) -> Iterator[Row]:
    for key, typed in table.typed.items():
        if key.startswith(ADDED) and columns.STUDENT not in typed:
            yield Row(key, _typed_cells(table, key), is_added=True)


def _typed_cells(table: Table, key: str) -> dict[str, object]:
    """Return a row's typing. A number stays a number, so that -1 is not taken for a formula."""
    return {
        column: Decimal(text) if re.fullmatch(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]+)?", text) else text
        for column, text in table.texts_of(key).items()
    }
