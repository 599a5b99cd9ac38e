"""Work out a hand-in's marks, from its result and from what the teacher has typed."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from agentkit.core import Phrase
from agentkit.marking.gradebook.columns import TOTAL, comment_column, mark_column
from agentkit.marking.gradebook.stored import HandIn, StoredLesson, Typed
from agentkit.marking.records import PartResult, PartScheme
from agentkit.storage.replies import digest

_NUMBER = r"(\d{1,6}(?:\.\d*)?|\.\d+)"


@dataclass
class Mark:
    """One cell of marks. What the teacher typed takes the place of the automatic mark."""

    automatic: float | None  # None means that only the teacher can give it.
    out_of: float
    typed: Typed | None = None
    about: str = ""  # a checksum of the answer as it is now
    comment: str = ""

    @property
    def points(self) -> float | None:
        return read_mark(self.typed.text, self.out_of) if self.typed else self.automatic

    @property
    def cell(self) -> float | str:
        """What a sheet shows. Typing that is not a mark stays there, for the teacher to correct."""
        if self.points is None:
            return self.typed.text if self.typed else ""
        return plain(self.points)

    @property
    def is_for_another_answer(self) -> bool:
        return self.typed is not None and self.typed.about not in ("", self.about)

    @property
    def replaces_automatic(self) -> bool:
        return self.typed is not None and self.automatic is not None

    @property
    def needs_the_teacher(self) -> bool:
        return self.points is None or self.is_for_another_answer

    @property
    def problem(self) -> str:
        return not_a_mark(self.typed.text, self.out_of) if self.typed else ""


@dataclass
class Marks:
    """All the marks in one row of a lesson's sheet."""

    key: str
    student: str
    hand_in: HandIn | None  # A row that the teacher added has none.
    total: Mark
    each: dict[str, Mark] = field(default_factory=dict)  # by the exercise's or question's name

    @property
    def person(self) -> str:
        """The key of this student's row in the gradebook."""
        return self.student.casefold()

    @property
    def waiting(self) -> list[str]:
        """The exercises and questions that the total lacks, unless the teacher has typed it."""
        if self.total.typed:
            return []
        return [name for name, mark in self.each.items() if mark.points is None]

    @property
    def cells(self) -> dict[str, Mark]:
        """Every mark and the total, by their columns."""
        return {mark_column(name): mark for name, mark in self.each.items()} | {TOTAL: self.total}

    @property
    def changed(self) -> dict[str, Mark]:
        """The typed marks whose work has changed since the teacher saw it."""
        return {name: mark for name, mark in self.cells.items() if mark.is_for_another_answer}

    @property
    def is_blank(self) -> bool:
        """Whether the notebook was marked, and has no answer at all."""
        has_answers = not self.hand_in or any(self.hand_in.answers.values())
        return not has_answers and self.total.automatic == 0 and not self.waiting


def marks_of(lesson: StoredLesson, key: str, student: str, hand_in: HandIn | None) -> Marks:
    typed, texts = lesson.sheet.typed.get(key, {}), lesson.sheet.texts_of(key)
    automatic = automatic_marks(lesson, hand_in) if hand_in else {}
    each = {
        name: Mark(
            automatic.get(name),
            out_of,
            typed.get(mark_column(name)),
            about=digest(hand_in.answers.get(name, "")) if hand_in else "",
            comment=texts.get(comment_column(name), ""),
        )
        for name, out_of in lesson.points.items()
    }
    # A typed total has no upper limit, since it may include a bonus.
    total = Mark(
        sum_of(each.values()), math.inf, typed.get(TOTAL), hand_in.content if hand_in else ""
    )
    return Marks(key, student, hand_in, total, each)


def automatic_marks(lesson: StoredLesson, hand_in: HandIn) -> dict[str, float]:
    """Return the marks that need no teacher: for checks that ran, and for unanswered questions."""
    marks = {}
    for exercise in lesson.scheme:
        parts = parts_of(hand_in, exercise.name)
        if parts and all(result.outcome != "not marked" for _, result in parts):
            marks[exercise.name] = points_earned(parts)
    if hand_in.result.exercises or (hand_in.is_readable and not lesson.scheme):
        for question in lesson.questions:
            if hand_in.answers.get(question.name) == "":
                marks[question.name] = 0
    return marks


def parts_of(hand_in: HandIn, exercise: str) -> list[tuple[PartScheme, PartResult]]:
    schemes = next((item.parts for item in hand_in.scheme if item.name == exercise), [])
    results = next((item.parts for item in hand_in.result.exercises if item.name == exercise), [])
    return list(zip(schemes, results, strict=True)) if len(schemes) == len(results) else []


def points_earned(parts: Iterable[tuple[PartScheme, PartResult]]) -> float:
    return sum(scheme.points for scheme, result in parts if result.outcome == "passed")


def sum_of(marks: Iterable[Mark]) -> float | None:
    """Add the marks as they are shown. If there are none, the sum is None, and not 0."""
    points = [plain(mark.points) for mark in marks if mark.points is not None]
    return sum(points) if points else None


def plain(points: float) -> float:
    """Round points for display, so that 3.0 is shown as 3, and two thirds as 0.67."""
    rounded = round(float(points), 2)
    return int(rounded) if rounded.is_integer() else rounded


def read_mark(text: str, out_of: float) -> float | None:
    """Read a mark such as "1.5", "1,5" or "1.5/2". Return None if the text is not one."""
    text = unicodedata.normalize("NFKC", text).replace(",", ".").replace("。", ".")
    match = re.fullmatch(rf"\s*{_NUMBER}\s*(?:/\s*{_NUMBER}\s*)?", text)
    if not match or (match[2] and float(match[2]) != plain(out_of)):
        return None
    return float(match[1]) if plain(float(match[1])) <= plain(out_of) else None


def not_a_mark(text: str, out_of: float) -> str:
    """Say why this text is not a mark. Return an empty string if it is one."""
    if read_mark(text, out_of) is not None:
        return ""
    if out_of == math.inf:
        return Phrase('"{text}" is not a number of points, so it is not counted.', text=text)
    return Phrase(
        '"{text}" is not a mark from 0 to {most}, so it is not counted.',
        text=text,
        most=plain(out_of),
    )
