"""Find the student of each row, with the teacher's corrections. Names are not case-sensitive."""

from agentkit.marking.gradebook.columns import STUDENT
from agentkit.marking.gradebook.folder import Folder
from agentkit.marking.gradebook.marks import Marks, marks_of
from agentkit.marking.gradebook.stored import ADDED, StoredLesson, Table


def all_marks(folder: Folder) -> dict[str, list[Marks]]:
    """Return the marks in each lesson, by the lesson's name."""
    # A correction holds from its lesson on, and also in the lessons before the first correction.
    corrections: dict[str, str] = {}
    for lesson in reversed(folder.lessons.values()):
        corrections |= _corrections_in(folder, lesson)
    marks = {}
    for lesson in folder.lessons.values():
        corrections |= _corrections_in(folder, lesson)
        marks[lesson.name] = _marks_in(folder, lesson, corrections)
    return marks


def _marks_in(folder: Folder, lesson: StoredLesson, corrections: dict[str, str]) -> list[Marks]:
    rows = []
    for key, hand_in in folder.hand_ins(lesson).items():
        found = hand_in.student
        if not hand_in.name_doubts:
            found = corrections.get(found.casefold(), found)
        student = lesson.sheet.texts_of(key).get(STUDENT, found)
        rows.append(marks_of(lesson, key, student, hand_in))
    for key, typed in lesson.sheet.typed.items():
        if key.startswith(ADDED) and STUDENT in typed:  # such as work that came on paper
            rows.append(marks_of(lesson, key, typed[STUDENT].text, None))
    return rows


def _corrections_in(folder: Folder, lesson: StoredLesson) -> dict[str, str]:
    """Return the corrected names, except those that were in doubt or belong to two people."""
    names: dict[str, set[str]] = {}
    for key, hand_in in folder.hand_ins(lesson).items():
        typed = "" if hand_in.name_doubts else lesson.sheet.texts_of(key).get(STUDENT, "")
        names.setdefault(hand_in.student.casefold(), set()).add(typed)
    return {found: min(typed) for found, typed in names.items() if len(typed) == 1 and all(typed)}


def follow_corrections(folder: Folder, before: dict[str, list[Marks]]) -> None:
    """Apply the names that the teacher has just typed, in the gradebook or in any sheet."""
    gradebook = folder.index.gradebook
    new_names = {key: row[STUDENT].text for key, row in gradebook.typed.items() if STUDENT in row}
    old_names = {(name, row.key): row.student for name, rows in before.items() for row in rows}
    for (name, key), student in old_names.items():
        if new_names.get(student.casefold(), student) != student:
            folder.lessons[name].sheet.set_cell(key, STUDENT, new_names[student.casefold()])

    after = all_marks(folder)
    students = {row.person for rows in after.values() for row in rows}
    for name, rows in after.items():
        for row in rows:
            old_name = old_names.get((name, row.key), row.student)
            if old_name != row.student:
                folder.lessons[name].sheet.is_outdated = True
                if old_name.casefold() not in students:
                    new_names.setdefault(old_name.casefold(), row.student)
    _move_rows(gradebook, new_names)
    for student in students:  # From now on, the sheets hold the name.
        gradebook.set_cell(student, STUDENT, "")


def _move_rows(gradebook: Table, new_names: dict[str, str]) -> None:
    """Move the typing in each row to its new name's row. Where both have a text, both are kept."""
    moves = [(name, gradebook.typed.pop(old_key, {})) for old_key, name in new_names.items()]
    for name, cells in moves:
        key = name.casefold()
        for column, typed in cells.items():
            texts = dict.fromkeys([gradebook.texts_of(key).get(column, ""), typed.text])
            gradebook.set_cell(key, column, "; ".join(filter(None, texts)), typed.about)
        gradebook.set_cell(key, STUDENT, name)
