"""Add what the teacher has typed to the records, and then write the files from the records."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.marking.gradebook import csv_files
from agentkit.marking.gradebook.csv_files import Tell
from agentkit.marking.gradebook.feedback import feedback_page
from agentkit.marking.gradebook.folder import (
    DEFAULT_SHEET,
    Folder,
    as_file_name,
    cannot_write,
    feedback_folder,
    numbered,
    numbered_names,
    shown,
)
from agentkit.marking.gradebook.marks import Mark, Marks, plain
from agentkit.marking.gradebook.rows import Grid, gradebook_grid, sheet_grid
from agentkit.marking.gradebook.stored import CsvFile, StoredLesson, Table, Typed
from agentkit.marking.gradebook.students import all_marks, follow_corrections
from agentkit.marking.gradebook.written_page import written_answers_page

MAX_NAME_LENGTH = 60  # characters, each of which may take three bytes


def take_typing(folder: Folder, tell: Tell) -> None:
    """Add to the records what the teacher has typed into the gradebook and into every sheet."""
    _forget_missing_places(folder)
    gradebook = folder.index.gradebook
    before = all_marks(folder)
    tables = [gradebook, *(lesson.sheet for lesson in folder.lessons.values())]
    older = [typed for table in tables for row in table.typed.values() for typed in row.values()]
    for place in folder.index.files:
        csv_files.take_typing(folder, place, tell)
    follow_corrections(folder, before)

    for name, lesson_marks in all_marks(folder).items():
        for marks in lesson_marks:
            _forget_needless(folder.lessons[name].sheet, marks.key, marks.cells, older)
    for row in gradebook_grid(gradebook, folder.lessons, all_marks(folder)).rows:
        _forget_needless(gradebook, row.key, row.marks, older)
    folder.save()


def _forget_needless(table: Table, key: str, marks: dict[str, Mark], older: list[Typed]) -> None:
    """Forget a newly typed mark that is the automatic one, such as a total added up by hand."""
    for column, mark in marks.items():
        is_automatic = mark.automatic is not None and mark.cell == plain(mark.automatic)
        if mark.typed and is_automatic and not any(mark.typed is typed for typed in older):
            table.set_cell(key, column, "")


def _forget_missing_places(folder: Folder) -> None:
    """Follow a gradebook that was moved, and forget a deleted lesson or a deleted second sheet."""
    files = folder.index.files
    gradebook = next((file for file in files.values() if not file.lesson), CsvFile())
    folder.index.files = {folder.gradebook.name: gradebook} | {
        place: file
        for place, file in files.items()
        if file.lesson in folder.lessons and folder.path_at(place).parent.is_dir()
    }
    for lesson in folder.lessons.values():
        for place in folder.sheets_of(lesson):
            is_deleted = files[place].version and not folder.path_at(place).exists()
            if is_deleted and len(folder.sheets_of(lesson)) > 1:
                del folder.index.files[place]
        if not folder.sheets_of(lesson):
            _give_own_sheet(folder, lesson, folder.gradebook.parent / DEFAULT_SHEET)


def claim_sheet(folder: Folder, lesson: StoredLesson, sheet: Path, tell: Tell) -> None:
    """Make this file the lesson's sheet. If it was another lesson's, that sheet gets a new name."""
    file = folder.index.files.setdefault(folder.place_of(sheet), CsvFile())
    other = folder.lessons.get(file.lesson)
    file.lesson, file.feedback = lesson.name, folder.place_of(feedback_folder(sheet))
    lesson.sheet.is_outdated = True
    if other and other is not lesson:
        if not folder.sheets_of(other):
            _give_own_sheet(folder, other, sheet)
        tell(
            Phrase(
                "{sheet} held the marks of {lesson}, which are now in {path}.",
                sheet=shown(sheet),
                lesson=other.name,
                path=shown(folder.path_at(folder.sheets_of(other)[0])),
            )
        )


def _give_own_sheet(folder: Folder, lesson: StoredLesson, beside: Path) -> None:
    paths = (path for path in numbered(beside, lesson.name) if not path.exists())
    place = next(place for place in map(folder.place_of, paths) if place not in folder.index.files)
    feedback = folder.place_of(feedback_folder(beside))
    folder.index.files[place] = CsvFile(lesson=lesson.name, feedback=feedback)
    lesson.sheet.is_outdated = True


def write_files(folder: Folder, tell: Tell) -> bool:
    """Write the gradebook, and each lesson's files if they are outdated. Say whether all were."""
    marks = all_marks(folder)
    grids = {"": gradebook_grid(folder.index.gradebook, folder.lessons, marks)}
    lessons = [lesson for lesson in folder.lessons.values() if lesson.sheet.is_outdated]
    for lesson in lessons:
        _name_pages(lesson, marks[lesson.name])
        grids[lesson.name] = sheet_grid(lesson, marks[lesson.name])

    failed: set[str] = set()
    try:
        _write_tables(folder, grids, failed, tell)
        for lesson in lessons:
            for path, text in _pages(folder, lesson, marks[lesson.name]):
                with _noting_failure(path, lesson.name, failed, tell):
                    place = folder.place_of(path)
                    own_version = lesson.page_versions.get(place, "")
                    lesson.page_versions[place] = csv_files.write_ours(
                        path, text, own_version, tell
                    )
            lesson.sheet.is_outdated = lesson.name in failed
    finally:
        folder.save()
    return not failed


def _write_tables(folder: Folder, grids: dict[str, Grid], failed: set[str], tell: Tell) -> None:
    files = {place: file for place, file in folder.index.files.items() if file.lesson in grids}
    headings = {
        place: csv_files.remember_rows(csv_files.table_of(folder, file), grids[file.lesson])
        for place, file in files.items()
    }
    folder.save()  # No file may hold a row's id before the records know it.
    for place, file in files.items():
        with _noting_failure(folder.path_at(place), file.lesson, failed, tell):
            csv_files.write_csv(folder, place, grids[file.lesson], headings[place], tell)


@contextmanager
def _noting_failure(path: Path, lesson: str, failed: set[str], tell: Tell) -> Iterator[None]:
    """Go on after a file that cannot be written, such as one that Excel has open."""
    try:
        yield
    except OSError as error:
        failed.add(lesson)
        advice = Phrase("No marks are lost: agentkit gradebook writes the file again.")
        tell(join_phrases([cannot_write(path, error), advice]))


def _pages(
    folder: Folder, lesson: StoredLesson, lesson_marks: list[Marks]
) -> Iterator[tuple[Path, str]]:
    if lesson.questions:
        yield folder.written_answers_path(lesson), written_answers_page(lesson, lesson_marks)
    places = {folder.index.files[place].feedback for place in folder.sheets_of(lesson)}
    for marks in lesson_marks:
        if marks.hand_in:
            text = feedback_page(lesson, marks, marks.hand_in)
            for place in places:
                yield folder.path_at(place) / lesson.name / lesson.page_names[marks.key], text


def _name_pages(lesson: StoredLesson, lesson_marks: list[Marks]) -> None:
    """Give each new hand-in a name that is safe on every system, and that it keeps."""
    for marks in lesson_marks:
        if marks.hand_in and marks.key not in lesson.page_names:
            stem = as_file_name(marks.hand_in.file.removesuffix(".ipynb"), MAX_NAME_LENGTH)
            names = (f"{each}-feedback.html" for each in numbered_names(stem))
            taken = {name.casefold() for name in lesson.page_names.values()}
            lesson.page_names[marks.key] = next(
                name for name in names if name.casefold() not in taken
            )
