"""Take the teacher's typing from a saved sheet or gradebook, and add it to the records.

Each row's id names the version of the row that we wrote. A cell that differs from that version
was typed by the teacher. So the rows may be sorted, and an old copy may be saved over a newer
file, without any mark of ours being mistaken for the teacher's.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agentkit.core import Phrase
from agentkit.marking.gradebook import columns
from agentkit.marking.gradebook.saved_csv import SavedCsv, SavedRow, cell_name, is_garbled, is_same
from agentkit.marking.gradebook.stored import ADDED, CsvFile, Table, WrittenRow
from agentkit.storage.replies import digest

_ALWAYS_OURS = (columns.OUT_OF, columns.EACH_OUT_OF, columns.REMARKS)


def is_copy_of(table: Table, saved: SavedCsv, is_at_its_place: bool) -> bool:
    """Say whether a file shows this table. Without any id, only its place and header can tell."""
    checksums = [row.checksum for row in saved.rows if row.checksum]
    if checksums:
        return sum(checksum in table.written for checksum in checksums) > len(checksums) / 2
    needed = set(table.columns).difference(columns.SHEET_COLUMNS)
    return is_at_its_place and bool(needed) and needed <= set(saved.columns(table.columns))


@dataclass
class Edits:
    table: Table
    file: CsvFile
    saved: SavedCsv
    tell: Callable[[str], None]  # Its messages begin with a cell or a row, and not with the file.

    def __post_init__(self) -> None:
        self.columns = self.saved.columns(
            [*self.table.columns, columns.ROW_ID, *self.table.own_columns]
        )
        self.is_sheet = columns.FILE in self.table.columns
        self.name_column = columns.FILE if self.is_sheet else columns.STUDENT
        # What is missing from an old copy has not been deleted. It was just not there yet.
        self.is_current = self.file.revision in {row.revision for row in self.saved.rows if row.id}

    def take(self) -> None:
        """Add the teacher's typing to the table."""
        self._take_layout()
        present = set()
        for row, written in self._matched_rows():
            key = written.key if written else self._key_for_added(row)
            present.add(key)
            if self._is_shifted(row):
                self.tell(
                    Phrase(
                        "row {number}: its cells are not under their headings, so it was not read.",
                        number=row.number,
                    )
                )
            else:
                self._take_row(row, key, written)
        if self.is_current:
            for written in (self.table.written[checksum] for checksum in self.table.latest):
                if written.is_added and written.key not in present:
                    self.table.typed.pop(written.key, None)
        self.table.is_outdated = True

    def _take_layout(self) -> None:
        """Take the title and the columns that the teacher has added or deleted."""
        table = self.table
        ours = {*table.columns, columns.ROW_ID}
        own = [
            column
            for position, column in enumerate(self.columns)
            if column not in ours
            and (
                self.saved.headings[position] or any(row.cells[position] for row in self.saved.rows)
            )
        ]
        if self.is_current:
            shown = {column for each in table.latest for column in table.written[each].cells}
            for column in shown.difference(ours, own):
                for key in list(table.typed):
                    table.set_cell(key, column, "")
            table.own_columns, table.title = own, self.saved.title
        else:
            table.own_columns = list(dict.fromkeys([*table.own_columns, *own]))
            table.title = table.title or self.saved.title
        for column in table.columns:
            if own and self.is_current and column not in self.columns:
                self.tell(
                    Phrase(
                        "row {number}: the heading {name} is missing, so that column is written "
                        "again. What is typed under another heading is kept, but not counted.",
                        number=len(self.saved.title) + 1,
                        name=column,
                    )
                )

    def _matched_rows(self) -> Iterator[tuple[SavedRow, WrittenRow | None]]:
        """Pair each row with the row as we wrote it. A row that the teacher added has none."""
        written = self.table.written
        with_ids = [written[row.checksum] for row in self.saved.rows if row.checksum in written]
        known = {row.key: row for row in [*map(written.__getitem__, self.table.latest), *with_ids]}
        name_counts = Counter(map(self._name_in, self.saved.rows))
        matches: dict[int, WrittenRow] = {}
        # The name is tried first, since a teacher may delete the ids, or sort without them.
        for row in self.saved.rows:
            name = self._name_in(row)
            same = [each for each in known.values() if each.cells.get(self.name_column) == name]
            is_unique = name and name_counts[name] == 1 and len(same) == 1
            if is_unique and not (row.checksum in written and same[0] not in with_ids):
                matches[row.number] = known.pop(same[0].key)
        # A row that was copied has its original's id. The original is the one that differs least.
        for row in sorted(self.saved.rows, key=self._count_differences):
            if row.number not in matches and row.checksum in written:
                original = written[row.checksum]
                if known.pop(original.key, None):
                    matches[row.number] = original
        return ((row, matches.get(row.number)) for row in self.saved.rows)

    def _cells_in(self, row: SavedRow) -> dict[str, str]:
        return dict(zip(self.columns, row.cells, strict=True))

    def _name_in(self, row: SavedRow) -> str:
        return self._cells_in(row).get(self.name_column, "")

    def _count_differences(self, row: SavedRow) -> int:
        written = self.table.written.get(row.checksum)
        return len(self._cells_in(row).items() - written.cells.items()) if written else 0

    def _key_for_added(self, row: SavedRow) -> str:
        """Return the same key whenever this file is saved, so that the row is added only once."""
        names = [self._name_in(row), self._cells_in(row).get(columns.STUDENT, "")]
        return ADDED + digest(names if any(names) else row.cells)

    def _is_shifted(self, row: SavedRow) -> bool:
        """Say whether a row has gained or lost a cell, as it does from 1,5 without quotes."""
        if not row.id or columns.ROW_ID not in self.columns:
            return False
        return self.columns[row.id_position] != columns.ROW_ID

    def _take_row(self, row: SavedRow, key: str, written: WrittenRow | None) -> None:
        # A spreadsheet that stays open saves the same typing again. It must be taken only once.
        taken = self.file.taken.setdefault(f"{key} {row.revision}", {})
        ours = written.cells if written else {}
        notes = []
        for position, (column, text) in enumerate(self._cells_in(row).items()):
            original = ours.get(column, "")
            if column == columns.ROW_ID or is_same(taken.get(column, original), text):
                continue
            is_an_old_value = is_same(original, text) or (not text and not row.id)
            if is_an_old_value and not self.is_current:
                continue
            if is_garbled(original, text):
                continue
            taken[column] = text
            if self._is_only_ours(column, row, written):
                source = written or self.table.written.get(row.checksum)  # The row may be a copy.
                own_words = text.removeprefix(source.cells.get(column, "") if source else "")
                notes.append((cell_name(position, row.number), column, own_words.strip()))
            else:
                about = written.about.get(column, "") if written else ""
                self.table.set_cell(key, column, text, about)
        for cell, column, text in notes:
            self._keep_as_note(key, cell, column, text)

    def _is_only_ours(self, column: str, row: SavedRow, written: WrittenRow | None) -> bool:
        is_added = not written or written.is_added
        if is_added and not self._cells_in(row).get(columns.STUDENT):
            return False  # It is no student's row, so all of it is the teacher's.
        if not self.is_sheet:
            return column in (*_ALWAYS_OURS, columns.TOTAL)
        return column in (*_ALWAYS_OURS, columns.FEEDBACK) or (
            column == columns.FILE and not is_added
        )

    def _keep_as_note(self, key: str, cell: str, column: str, text: str) -> None:
        if not text:
            return
        note = text if column == columns.REMARKS else f"{column}: {text}"
        earlier = self.table.texts_of(key).get(columns.NOTES, "")
        self.table.set_cell(key, columns.NOTES, f"{earlier} {note}".strip())
        self.tell(
            Phrase(
                "cell {cell}: the column {name} is always written anew, so your text is now in "
                "the column {notes}.",
                cell=cell,
                name=column,
                notes=columns.NOTES,
            )
        )
