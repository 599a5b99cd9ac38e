"""Read one of our CSV files back, after a spreadsheet has saved it in its own way."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product, zip_longest

from openpyxl.utils import get_column_letter

from agentkit.core import Phrase
from agentkit.host.textfiles import ENCODINGS, FileError
from agentkit.marking.gradebook.columns import ROW_ID, STUDENT, TOTAL
from agentkit.views.spreadsheet import cell_text

NOT_OUR_SHEET = Phrase("{name} no longer holds the table that agentkit wrote.")
# A row's id is a checksum of the row as we wrote it, and then the revision of its file.
_ROW_ID = re.compile(r"r([0-9a-f]{10})-(\d{1,9})")
# Excel saves "CSV" in the computer's own encoding, with a question mark for each letter it lacks.
_SAVED_AS = ("utf-8", "cp1250", "cp1251", "cp1252", "gbk", "big5", "cp949", "cp932", "mac_roman")


@dataclass
class SavedRow:
    number: int  # as a spreadsheet counts its rows
    cells: list[str]
    checksum: str = ""  # These three come from its id, if it has one.
    revision: int = 0
    id_position: int = 0

    @property
    def id(self) -> str:
        return row_id(self.checksum, self.revision) if self.checksum else ""


@dataclass
class SavedCsv:
    title: list[list[str]]
    headings: list[str]
    rows: list[SavedRow]

    def columns(self, known: Sequence[str]) -> list[str]:
        """Return a different name for each column, which is a known name wherever one fits."""
        names: list[str] = []
        for position, heading in enumerate(self.headings):
            free = [name for name in known if name not in names]
            fits = [name for name in free if _simplified(name) == _simplified(heading)]
            fits += [name for name in free if is_same(name, heading) or is_garbled(name, heading)]
            name = fits[0] if fits else heading
            if not name or name in names:
                name = f"{name} ({get_column_letter(position + 1)})".strip()
            names.append(name)
        return names


def row_id(checksum: str, revision: int) -> str:
    return f"r{checksum}-{revision}"


def cell_name(position: int, row_number: int) -> str:
    return f"{get_column_letter(position + 1)}{row_number}"


def parse_csv(text: str, name: str) -> SavedCsv:
    """Split a file at the separator that gives it our header."""
    text = re.sub(r"\Asep=.\n", "", text)  # a hint for Excel, which does not show it as a row
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            lines = [list(map(cell_text, line)) for line in reader]
            for number, line in enumerate(lines):
                headings = set(map(_simplified, line))
                if ROW_ID in headings or {STUDENT, TOTAL} <= headings:
                    return _split_at_header(lines, number)
    raise FileError(Phrase(NOT_OUR_SHEET, name=name))


def _split_at_header(lines: list[list[str]], header_index: int) -> SavedCsv:
    header = lines[header_index]
    rows = [
        _saved_row(number, line)
        for number, line in enumerate(lines[header_index + 1 :], header_index + 2)
        if any(line) and line != header
    ]
    # A column with cells but no heading is the teacher's too. A wholly empty one is not a column.
    cells_by_column = zip_longest(header, *(row.cells for row in rows), fillvalue="")
    width = max(position for position, cells in enumerate(cells_by_column, 1) if any(cells))
    headings = [*header, *[""] * width][:width]
    for row in rows:
        row.cells = [*row.cells, *[""] * width][:width]
    return SavedCsv([line for line in lines[:header_index] if any(line)], headings, rows)


def _saved_row(number: int, cells: list[str]) -> SavedRow:
    for position, cell in enumerate(cells):
        if match := _ROW_ID.fullmatch(cell.lower()):
            return SavedRow(number, cells, match[1], int(match[2]), position)
    return SavedRow(number, cells)


def is_same(written: str, saved: str) -> bool:
    """Say whether a cell is as we wrote it, apart from the way that a spreadsheet spells it."""
    if _simplified(written, keep_case=True) == _simplified(saved, keep_case=True):
        return True
    with suppress(ValueError):
        old, new = float(written.replace(",", ".")), float(saved.replace(",", "."))
        if "e+" in saved.lower():  # Excel shortens a long student number to 2.02301E+11.
            return abs(old - new) < old / 100
        return old == new and not re.match(r"0\d", saved)  # No spreadsheet adds such a zero.
    return False


def is_garbled(written: str, saved: str) -> bool:
    """Say whether a cell differs only because it was saved or opened in another encoding."""
    if written.isascii():
        return False
    old, new = (re.sub(r"(?:[^\0-\x7f]|\?)+", "?", text) for text in (written, saved))
    if old == new and saved.count("?") > written.count("?"):
        return True
    spellings = (
        written.encode(saved_as, "replace").decode(read_as, "replace")
        for saved_as, read_as in product(_SAVED_AS, ENCODINGS)
    )
    return any(is_same(spelling, saved) for spelling in spellings)


def _simplified(text: str, keep_case: bool = False) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    return text if keep_case else text.casefold().replace("_", " ")
