"""CSV files whose text a spreadsheet shows as text, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable

from agentkit.views.markup import printable

# A spreadsheet would run these as formulas, or turn them into dates and other numbers.
_WOULD_CHANGE = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]|(0\d+|\d{12,}|\d+([-/:eE]\d+)+)$")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    file = io.StringIO()
    # All text is quoted, since some spreadsheets split at semicolons too.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return f"\ufeff{file.getvalue()}"  # without a byte order mark, Excel misreads Chinese


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if _WOULD_CHANGE.match(cell) else text


def cell_text(cell: str) -> str:
    """Return the text of a cell that was read back, without the apostrophe that protected it."""
    text = cell.strip()
    return text[1:].strip() if text.startswith("'") and _WOULD_CHANGE.match(text[1:]) else text
