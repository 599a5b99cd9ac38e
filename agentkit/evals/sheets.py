"""Rows from CSV, Excel or JSON Lines files, in the forms that spreadsheets and editors save."""

import csv
import io
import json
import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.host.textfiles import FileError, read_text
from agentkit.tools.builtin.formats.workbooks import read_sheets

Columns = Mapping[str, Sequence[str]]  # the headings that each column may have, by its name
Positions = dict[str, int]  # the index of each column that was found, by its name

MAX_TITLE_ROWS = 50  # above the header
NUMBER_HEADINGS = r"(?i)id|no\b|number|point|mark|score|year|page|weight|编号|序号|题号|分"
_START_OF_A_VALUE = re.compile(r"[^\s,\[\]\ufeff]")


class Row(NamedTuple):
    where: str  # for messages, such as "questions.csv, line 4"
    cells: dict[str, Any]  # the cells that are not empty, by the column's name
    separator: str = ""  # a semicolon suggests that the file's numbers have a decimal comma
    headings: Mapping[str, str] = {}  # each column's heading, as the file has it
    other_cells: Sequence[tuple[str, Any]] = ()  # those of all other columns, with their headings
    other_blanks: Sequence[tuple[str, Any]] = ()  # the same for the cells that are empty


def read_rows(path: str | Path, required: Columns, optional: Columns) -> list[Row]:
    """Read every row that is not empty."""
    path = Path(path)
    rows = _all_rows(path, {**required, **optional}, required)
    filled = [
        row
        for row in rows
        # Rows may be numbered in advance. If only one column is required, any other shows a gap.
        if row.cells.keys() - {"id"} or (len(required) == 1 and row.other_cells)
    ]
    for row in filled:
        for column in required:
            if column not in row.cells:
                raise FileError(
                    Phrase(
                        "{where} has no {column}. Fill it in, or delete the row.",
                        where=row.where,
                        column=column,
                    )
                )
    if not filled:
        raise FileError(
            Phrase("{path} has no rows with {columns}.", path=path, columns=_names(required))
        )
    return filled


def _all_rows(path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".et", ".docx", ".pdf"):
        raise FileError(
            Phrase(
                "{path} cannot be read. Save it as CSV UTF-8 or .xlsx, and use that file.",
                path=path,
            )
        )
    if suffix in (".xlsx", ".xlsm"):
        return _workbook_rows(path, columns, required)
    text = read_text(path)
    if text.lstrip().startswith("{") or "json" in suffix:
        return _json_rows(text, path, columns, required)
    return _csv_rows(text, path, columns, required)


def _workbook_rows(path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    """Read each sheet that has the header, and warn about everything that is left out."""
    workbook = read_sheets(path)
    has_header = False
    for name, rows in workbook.sheets.items():
        if (index := _header_index(rows[:MAX_TITLE_ROWS], columns, required)) is not None:
            header = rows[index]
            has_header = True
            positions = _positions(header, columns)
            start = index + 1
            for number, values in enumerate(rows[start:], start + 1):
                if any(values) and values != header:
                    where = Phrase(
                        "{path}, sheet {name}, row {number}", path=path, name=name, number=number
                    )
                    yield _row(where, header, positions, values)
        elif any(map(any, rows)):
            workbook.left_out.append(
                Phrase(
                    "the sheet {name}, which has no header row with {columns}",
                    name=name,
                    columns=_names(required),
                )
            )
    for what in workbook.left_out:
        warning = gettext("Not read in {path}: {what}.", path=path, what=what)
        logging.getLogger("agentkit").warning(warning)
    if not has_header:
        raise _no_header(path, required)


def _json_rows(text: str, path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    """Read a series or an array of JSON objects. An object may take up several lines."""
    decoder = json.JSONDecoder()
    position, line = 0, 1
    while start := _START_OF_A_VALUE.search(text, position):
        line += text.count("\n", position, start.start())
        where = _line_of(path, line)
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise FileError(
                Phrase("{where} is not valid JSON: {cause}.", where=where, cause=cause)
            ) from None
        if not isinstance(value, dict):
            raise FileError(
                Phrase("{where} must be a JSON object, in curly brackets.", where=where)
            )
        line += text.count("\n", start.start(), position)
        keys = list(value)
        row = _row(where, keys, _positions(keys, columns), list(value.values()))
        if value and not row.cells:
            raise FileError(
                Phrase(
                    "{where} has none of the keys {keys}.", where=where, keys=", ".join(required)
                )
            )
        yield row


def _csv_rows(text: str, path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    separator, header, header_line = _find_header(text, path, columns, required)
    positions = _positions(header, columns)
    records: dict[int, list[str]] = {}  # by the line on which each begins
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # an answer may be very long
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for values in reader:
            if line > header_line and values not in (header, ["```"]):  # a chatbot's code fence
                records[line] = values
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(
            Phrase("{where}: {cause}. Check its quotes.", where=_line_of(path, line), cause=error)
        ) from None

    advice = Phrase(
        'Put "quotes" around any text that contains a {separator}.', separator=repr(separator)
    )
    for line, values in records.items():
        if any(value.strip() for value in values[len(header) :]):
            raise FileError(
                Phrase(
                    "{where} has more cells than the header. {advice}",
                    where=_line_of(path, line),
                    advice=advice,
                )
            )
    if separator == "," and (split := _find_split_number(records, header, positions, text)):
        line, cells = split
        raise FileError(
            Phrase(
                "{where}: {cells} may be one number, or two cells. {advice}",
                where=_line_of(path, line),
                cells=cells[-60:],
                advice=advice,
            )
        )
    for line, values in records.items():
        values = [_without_text_prefix(value) for value in values]
        yield _row(_line_of(path, line), header, positions, values, separator)


def _find_split_number(
    records: dict[int, list[str]], header: list[str], positions: Positions, text: str
) -> tuple[int, str] | None:
    """Find an unquoted 1,234 whose second half fell into the next column.

    Return its line, and the two cells with a comma between them.
    """
    for column in sorted(set(positions.values())):
        next_column = column + 1
        next_is_read = next_column in positions.values()
        if next_is_read:
            form = r"(?s).*\d,\d{3}\D.*[?？]"  # a question that was cut in two
        else:
            form = r"\W?\d{1,3},\d{3}(\.\d+)?(?:[ %].*)?"  # a number, perhaps with a unit

        suspects: dict[int, str] = {}
        next_has_numbers = bool(re.search(NUMBER_HEADINGS, "".join(header[next_column:][:1])))
        for line, values in records.items():
            if len(values) > next_column:
                cells = f"{values[column]},{values[next_column]}"
                if re.fullmatch(form, cells):
                    suspects[line] = cells
                elif values[next_column].isdigit():
                    next_has_numbers = True

        for line, cells in suspects.items():
            # In a full row, 5,100 may well be the answer 5 beside a column of points.
            is_full = len(records[line]) == len(header)
            is_two_cells = is_full and next_has_numbers and not next_is_read
            if cells in text and not is_two_cells:
                return line, cells
    return None


def _find_header(
    text: str, path: Path, columns: Columns, required: Columns
) -> tuple[str, list[str], int]:
    """Return the separator, the header and the header's line number.

    The separator is the one that splits a line near the top into the required headings.
    """
    candidates = []
    for number, line in enumerate(text.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS], 1):
        for separator in "\t,;|，":  # the tab is first, so that a single column keeps its commas
            with suppress(csv.Error):
                values = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                candidates.append((separator, values, number))
    index = _header_index([values for _, values, _ in candidates], columns, required)
    if index is None:
        raise _no_header(path, required)
    return candidates[index]


def _header_index(rows: list[list[str]], columns: Columns, required: Columns) -> int | None:
    """Find the first row that has the required headings.

    If only one is required, a title such as "Questions" has it too. So a row that has further
    cells is preferred to one that does not.
    """
    found = [n for n, row in enumerate(rows) if _positions(row, columns).keys() >= required.keys()]
    with_further_cells = [n for n in found if sum(map(bool, rows[n])) > 1]
    return next(iter(with_further_cells or found), None)


def _positions(headings: Sequence[str], columns: Columns) -> Positions:
    """Find each column. A heading with a remark, as in "Answer (A-D)", is the second choice."""
    without_remarks = [re.split(r"[(（\[【\n]| - ", heading.strip())[0] for heading in headings]
    index_of: dict[str, int] = {}
    for candidates in (headings, without_remarks):
        for index, heading in enumerate(candidates):
            index_of.setdefault(_normalise(heading), index)
    positions: Positions = {}
    for name, known_headings in columns.items():
        for heading in map(_normalise, known_headings):
            if heading in index_of:
                positions[name] = index_of[heading]
                break
    return positions


@lru_cache(maxsize=1024)
def _normalise(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:100])).casefold()


def _row(
    where: str, header: list[str], positions: Positions, values: list[Any], separator: str = ""
) -> Row:
    filled = {}
    for index, value in enumerate(values):
        if isinstance(value, str):
            value = value.replace("\xa0", " ").strip()
        if value not in ("", None, []):
            filled[index] = value
    cells = {name: filled[index] for name, index in positions.items() if index in filled}
    headings = {name: header[index] for name, index in positions.items()}
    others = [
        (header[index].strip() if index < len(header) else "", value)
        for index, value in filled.items()
        if index not in positions.values()
    ]
    blanks = [
        (heading.strip(), value)
        for index, (heading, value) in enumerate(zip_longest(header, values, fillvalue=""))
        if heading.strip() and index not in filled and index not in positions.values()
    ]
    return Row(where, cells, separator, headings, others, blanks)


def _without_text_prefix(cell: str) -> str:
    """Remove the marks that make a spreadsheet treat a cell as text, as in ="007" and '=1+1."""
    return re.sub(r"""^="(.*)"$|^'(?=[-+=@\d][^']*$)""", lambda match: match[1] or "", cell)


def _line_of(path: Path, line: int) -> Phrase:
    return Phrase("{path}, line {line}", path=path, line=line)


def _names(required: Columns) -> str:
    """Name the one or two required columns, for a message."""
    first, *others = required
    return Phrase("{first} and {second}", first=first, second=others[0]) if others else first


def _no_header(path: Path, required: Columns) -> FileError:
    return FileError(
        Phrase(
            "{path} needs a header row with the columns {columns}.",
            path=path,
            columns=_names(required),
        )
    )
