"""Read and write the sheets and the gradebook, without ever replacing a file that is not ours."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases, message_of
from agentkit.host.atomic import draft_of, encoded, retry_while_locked, write_atomically
from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.host.user_files import current_version, version_of
from agentkit.marking.gradebook.columns import ROW_ID
from agentkit.marking.gradebook.edits import Edits, is_copy_of
from agentkit.marking.gradebook.folder import EARLIER, Folder, shown, unused
from agentkit.marking.gradebook.rows import Grid
from agentkit.marking.gradebook.saved_csv import (
    NOT_OUR_SHEET,
    SavedCsv,
    cell_name,
    parse_csv,
    row_id,
)
from agentkit.marking.gradebook.stored import CsvFile, Table, WrittenRow
from agentkit.storage.replies import digest
from agentkit.views.markup import printable
from agentkit.views.spreadsheet import WOULD_RUN, as_csv

Tell = Callable[[str], None]
MAX_BYTES = 50_000_000
AT_PLACE = Phrase("{path}, {remark}")


def table_of(folder: Folder, file: CsvFile) -> Table:
    return folder.lessons[file.lesson].sheet if file.lesson else folder.index.gradebook


def take_typing(folder: Folder, place: str, tell: Tell) -> None:
    """Add to the records whatever the teacher has typed into this file since we last read it."""
    path, file = folder.path_at(place), folder.index.files[place]
    name = str(shown(path))
    _warn_of_workbooks(path, tell)
    try:
        content = read_bytes(path, MAX_BYTES, name)
        if version_of(content) == file.version:
            return
        saved = parse_csv(decode(content, name), name)
        table = _table_shown_by(folder, file, saved, name)
    except FileError as error:
        table_of(folder, file).is_outdated = True
        if file.version and path.exists():
            tell(join_phrases([message_of(error), Phrase("Nothing that is typed in it was read.")]))
        elif file.version:
            tell(
                Phrase(
                    "{path} is missing, so it is written again. Marks that you type into a file "
                    "of another name are not read.",
                    path=name,
                )
            )
        return

    table_of(folder, file).is_outdated = True
    copy = folder.path / EARLIER / f"{path.stem}-{version_of(content)[:8]}{path.suffix}"
    with draft_of(copy) as draft:
        draft.write_bytes(content)
    remarks: list[str] = []
    Edits(table, file, saved, remarks.append).take()
    file.version = version_of(content)
    for remark in remarks:
        tell(Phrase(AT_PLACE, path=name, remark=remark))
    if remarks:
        tell(Phrase("The file as you saved it is kept as {copy}.", copy=shown(copy)))


def _table_shown_by(folder: Folder, file: CsvFile, saved: SavedCsv, name: str) -> Table:
    """Recognise a file, since a spreadsheet may have saved last week's sheet over this week's."""
    own_table = table_of(folder, file)
    for table in (own_table, *(lesson.sheet for lesson in folder.lessons.values())):
        if is_copy_of(table, saved, is_at_its_place=table is own_table):
            return table
    raise FileError(Phrase(NOT_OUR_SHEET, name=name))


def _warn_of_workbooks(path: Path, tell: Tell) -> None:
    """Warn a teacher whose spreadsheet has saved the file in its own format, as Excel advises."""
    for workbook in map(path.with_suffix, (".xlsx", ".xls", ".ods", ".et", ".numbers")):
        with suppress(OSError):
            if workbook.stat().st_mtime > path.stat().st_mtime:
                tell(
                    Phrase(
                        "{workbook} is not read. If you typed marks into it, save it as {name}, "
                        "in the format CSV UTF-8.",
                        workbook=shown(workbook),
                        name=path.name,
                    )
                )


def remember_rows(table: Table, grid: Grid) -> list[str]:
    """Store the rows that are about to be written, and return the headings of all the columns."""
    filled = [column for row in grid.rows for column in row.cells]
    # The ids come before the teacher's columns, so that a new column is simply added at the end.
    headings = list(dict.fromkeys([*grid.columns, ROW_ID, *table.own_columns, *filled]))
    table.columns, table.latest = grid.columns, []
    table.own_columns = headings[len(grid.columns) + 1 :]
    for row in grid.rows:
        written = WrittenRow(
            key=row.key,
            cells={name: printable(row.cells.get(name, "")) for name in headings if name != ROW_ID},
            about={column: mark.about for column, mark in row.marks.items()},
            is_added=row.is_added,
        )
        checksum = digest(written.model_dump())[:10]
        table.written[checksum] = written
        table.latest.append(checksum)
    return headings


def write_csv(folder: Folder, place: str, grid: Grid, headings: list[str], tell: Tell) -> None:
    path, file = folder.path_at(place), folder.index.files[place]
    table = table_of(folder, file)

    def text_at(revision: int) -> str:
        rows = [
            [(row.cells | {ROW_ID: row_id(checksum, revision)}).get(name, "") for name in headings]
            for row, checksum in zip(grid.rows, table.latest, strict=True)
        ]
        # An apostrophe before a student number such as 001 would break an import.
        return as_csv([*table.title, headings, *rows], protect=WOULD_RUN)

    if version_of(encoded(text_at(file.revision))) != current_version(path):
        folder.index.revision += 1
        file.version = write_ours(path, text_at(folder.index.revision), file.version, tell)
        file.revision = folder.index.revision
    for number, row in enumerate(grid.rows, len(table.title) + 2):
        for column, mark in row.marks.items():
            if mark.problem:
                cell = cell_name(headings.index(column), number)
                remark = Phrase("cell {cell}: {problem}", cell=cell, problem=mark.problem)
                tell(Phrase(AT_PLACE, path=shown(path), remark=remark))


def write_ours(path: Path, text: str, own_version: str, tell: Tell) -> str:
    """Write a file, and return its checksum. If it held anything but our version, that is kept."""
    old, new = current_version(path), version_of(encoded(text))
    if old not in ("", own_version, new):
        kept = unused(path, "earlier")
        retry_while_locked(lambda: path.rename(kept))
        tell(Phrase("The earlier {name} is kept as {copy}.", name=path.name, copy=shown(kept)))
    if old != new:
        write_atomically(path, text)
    return new
