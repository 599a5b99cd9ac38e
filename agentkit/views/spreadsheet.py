"""CSV files whose text a spreadsheet shows as text, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable

from agentkit.views.markup import printable

_FORMULA = r"\s*[-+=@＝＋－＠]|[\t\r]"
# A spreadsheet would run these as formulas, or turn them into dates and other numbers.
WOULD_CHANGE = re.compile(rf"{_FORMULA}|(0\d+|\d{{12,}}|\d+([-/:eE]\d+)+)$")
# These are only the formulas. A dash, or a number with a sign, is not one.
WOULD_RUN = re.compile(rf"(?![-+][0-9.,]*%?\Z)(?:{_FORMULA})")


def as_csv(rows: Iterable[Iterable[object]], protect: re.Pattern[str] = WOULD_CHANGE) -> str:
    """Return a CSV file, with an apostrophe before each text that `protect` matches."""
    file = io.StringIO()
    # All text is quoted, since some spreadsheets split at semicolons too.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell, protect) for cell in row] for row in rows)
    return f"\ufeff{file.getvalue()}"  # without a byte order mark, Excel misreads Chinese


def _as_text(cell: object, protect: re.Pattern[str]) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if protect.match(cell) else text


def cell_text(cell: str) -> str:
    """Return the text of a cell that was read back, without the apostrophe before a formula."""
    text = cell.strip()
    return text[1:].strip() if text.startswith("'") and WOULD_RUN.match(text[1:]) else text
