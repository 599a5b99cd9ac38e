"""The remarks in the sheet and in the gradebook, which only the teacher reads."""

from collections import defaultdict
from collections.abc import Iterator

from agentkit.core import Phrase
from agentkit.marking.code_answers.similarity import remarks_on_copies
from agentkit.marking.gradebook.columns import STUDENT
from agentkit.marking.gradebook.marks import Mark, Marks, parts_of, plain, points_earned
from agentkit.marking.gradebook.stored import HandIn, StoredLesson

BLANK = Phrase("Nothing in this notebook is answered. It may be the wrong copy.")


def remarks_on_sheet(lesson: StoredLesson, lesson_marks: list[Marks]) -> dict[str, list[str]]:
    """Return the remarks on each row, by its key."""
    remarks: dict[str, list[str]] = {}
    by_student = defaultdict(list)
    for marks in lesson_marks:
        by_student[marks.person].append(marks)
        own = remarks[marks.key] = []
        if marks.hand_in:
            own += _on_hand_in(lesson, marks, marks.hand_in)
        if marks.waiting and marks.total.points is not None:
            names = ", ".join(marks.waiting)
            own.append(
                Phrase("The total is not final. Waiting for your mark: {names}.", names=names)
            )
        for name, mark in marks.cells.items():
            own += _on_typing(name, mark)

    for rows in by_student.values():
        if len(rows) > 1:
            for marks in rows:
                remarks[marks.key].append(_on_several(marks, rows))

    students = {marks.key: marks.student for marks in lesson_marks}
    hand_ins = {marks.key: marks.hand_in for marks in lesson_marks if marks.hand_in}
    for name in (exercise.name for exercise in lesson.scheme):
        answers = {key: hand_in.answers.get(name, "") for key, hand_in in hand_ins.items()}
        copies = remarks_on_copies(name, answers, students, lesson.solutions, lesson.given)
        for key in copies:
            remarks[key] += copies[key]
    return remarks


def _on_hand_in(lesson: StoredLesson, marks: Marks, hand_in: HandIn) -> Iterator[str]:
    yield from map(str, [*hand_in.result.remarks, *hand_in.remarks])
    if marks.is_blank:
        yield BLANK
    if marks.person == hand_in.student.casefold():
        yield from map(str, hand_in.name_doubts)
    elif STUDENT in lesson.sheet.texts_of(marks.key):
        yield Phrase("You have corrected the name, which was {name}.", name=hand_in.student)
    else:
        yield Phrase(
            "Your correction in another lesson has changed the name, which was {name}.",
            name=hand_in.student,
        )
    if hand_in.earlier_mark:
        yield Phrase(
            "It replaces an earlier result for this file, whose mark was {mark}.",
            mark=hand_in.earlier_mark,
        )
    if hand_in.result.exercises and hand_in.scheme != lesson.scheme:
        yield Phrase("It was marked before the checks or the points changed. Mark it again.")
    for name, mark in marks.each.items():
        parts = parts_of(hand_in, name)
        is_partly_checked = any(result.outcome != "not marked" for _, result in parts)
        if is_partly_checked and mark.points is None and not mark.typed:
            yield Phrase(
                "{name}: not every part could be checked. The other parts earned {points}.",
                name=name,
                points=plain(points_earned(parts)),
            )
    for question in lesson.questions:
        mark = marks.each[question.name]
        if mark.automatic == 0 and not mark.typed and not marks.is_blank:
            yield Phrase("{name}: no answer was found.", name=question.name)


def _on_typing(name: str, mark: Mark) -> Iterator[str]:
    if mark.problem:
        yield Phrase("{name}: {remark}", name=name, remark=mark.problem)
    elif mark.typed and mark.automatic is not None:
        yield Phrase(
            "{name}: your mark replaces {points}.", name=name, points=plain(mark.automatic)
        )
    if mark.is_for_another_answer:
        yield Phrase("{name}: the work has changed since you marked it.", name=name)


def _on_several(marks: Marks, rows: list[Marks]) -> str:
    best = max(rows, key=lambda row: -1 if row.total.points is None else row.total.points)
    if marks is best:
        return Phrase("This student has {count} hand-ins. This one counts.", count=len(rows))
    return Phrase("This student has {count} hand-ins. Only the best counts.", count=len(rows))


def remarks_on_lesson(name: str, mark: Mark, hand_ins: list[Marks]) -> Iterator[str]:
    """Yield the gradebook's remarks on one student's mark for one lesson."""
    yield from _on_typing(name, mark)
    if mark.typed or not hand_ins:
        return
    for marks in hand_ins:
        for column, changed in marks.changed.items():
            yield from _on_typing(f"{name}, {column}", changed)
    if all(marks.is_blank for marks in hand_ins):
        yield Phrase("{name}: {remark}", name=name, remark=BLANK)
    elif mark.points is None:
        yield Phrase("{name}: handed in, but not marked.", name=name)
    elif any(marks.waiting and marks.total.points is not None for marks in hand_ins):
        yield Phrase("{name}: not final, since a part of it waits for your mark.", name=name)
