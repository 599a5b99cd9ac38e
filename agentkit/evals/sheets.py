"""Read rows from CSV, Excel or JSON Lines, as spreadsheets and editors save them."""

import csv
import io
import json
import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from agentkit.host.textfiles import FileError, read_text
from agentkit.tools.builtin.formats.workbooks import read_sheets

Columns = Mapping[str, Sequence[str]]  # for each column, the headings that it may go by
TITLE_ROWS = 50  # that may stand above the header
NUMBER_HEADINGS = r"(?i)id|no\b|number|point|mark|score|year|page|weight|编号|序号|题号|分"


class Row(NamedTuple):
    where: str  # for messages: "questions.csv, line 4"
    cells: dict[str, Any]
    separator: str = ""  # a semicolon hints that the file's numbers have a decimal comma
    headings: Mapping[str, str] = {}  # as the file has them, for each column that was found
    other_cells: int = 0  # how many of its cells are in other columns


def read_rows(path: str | Path, required: Columns, optional: Columns) -> list[Row]:
    """Every row that is not empty. Other columns are ignored."""
    path, columns = Path(path), {**required, **optional}
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".et", ".docx", ".pdf"):
        raise FileError(f"{path} cannot be read. Save it as CSV UTF-8 or .xlsx, and give that.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        rows = _workbook_rows(path, columns, required)
    elif (text := read_text(path)).lstrip()[:1] == "{" or "json" in path.suffix.lower():
        rows = _json_rows(text, path, columns)
    else:
        rows = _csv_rows(text, path, columns, required)
    filled = [row for row in rows if row.cells.keys() - {"id"}]  # rows may be numbered in advance
    for row in filled:
        if missing := [name for name in required if name not in row.cells]:
            raise FileError(f"{row.where} has no {missing[0]}. Fill it in, or delete the row.")
    if not filled:
        raise FileError(f"{path} has no rows with {' and '.join(required)}.")
    return filled


def _workbook_rows(path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    """Read each sheet that has the header, and name the others."""
    workbook, has_header = read_sheets(path), False
    for name, rows in workbook.sheets.items():
        found = (row for row in rows[:TITLE_ROWS] if _is_header(row, columns, required))
        if header := next(found, None):
            has_header, positions, start = True, _positions(header, columns), rows.index(header) + 1
            for number, values in enumerate(rows[start:], start + 1):
                if any(values) and values != header:
                    yield _row(f"{path}, sheet {name}, row {number}", header, positions, values)
        elif any(map(any, rows)):
            wanted = " and ".join(required)
            workbook.left_out.append(f"the sheet {name}, which has no header row with {wanted}")
    for what in workbook.left_out:
        logging.getLogger("agentkit").warning("Not read in %s: %s.", path, what)
    if not has_header:
        raise _no_header(path, required)


def _json_rows(text: str, path: Path, columns: Columns) -> Iterator[Row]:
    """One object after another, on one line each or not, or an array of them."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while start := re.compile(r"[^\s,\[\]\ufeff]").search(text, position):
        line += text.count("\n", position, start.start())
        where = f"{path}, line {line}"
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise FileError(f"{where} is not valid JSON: {getattr(error, 'msg', error)}.") from None
        if not isinstance(value, dict):
            raise FileError(f"{where} must be a JSON object, in curly brackets.")
        line += text.count("\n", start.start(), position)
        row = _row(where, list(value), _positions(list(value), columns), list(value.values()))
        if value and not row.cells:
            raise FileError(f"{where} has none of the keys {', '.join(list(columns)[:2])}.")
        yield row


def _csv_rows(text: str, path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    separator, header, header_line = _find_header(text, path, columns, required)
    positions, lines = _positions(header, columns), {}
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for values in reader:
            if line > header_line and values != header:
                lines[f"{path}, line {line}"] = values
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{path}, line {line}: {error}. Check its quotes.") from None
    advice = f'Put "quotes" round any text that holds a {separator!r}.'
    for where, values in lines.items():
        if any(value.strip() for value in values[len(header) :]):
            raise FileError(f"{where} has more cells than the header. {advice}")
    if separator == "," and (split := _split_number(lines, header, positions, text)):
        raise FileError(f"{split} may be one number, or two cells. {advice}")
    for where, values in lines.items():
        yield _row(
            where, header, positions, [_without_text_prefix(value) for value in values], separator
        )


def _split_number(
    lines: dict[str, list[str]], header: list[str], positions: dict[str, int], text: str
) -> str:
    """An unquoted 1,234 whose second half has slipped into the next column, and where it is."""
    for place in sorted(set(positions.values())):
        pairs = {
            where: ",".join(v[place : place + 2]) for where, v in lines.items() if v[place + 1 :]
        }
        is_read = place + 1 in positions.values()
        form = r"(?s).*\d,\d{3}\D.*[?？]" if is_read else r"\W?\d{1,3},\d{3}(\.\d+)?(?:[ %].*)?"
        doubtful = {where: pair for where, pair in pairs.items() if re.fullmatch(form, pair)}
        others = (lines[where][place + 1] for where in pairs.keys() - doubtful.keys())
        is_named_so = re.search(NUMBER_HEADINGS, "".join(header[place + 1 : place + 2]))
        holds_numbers = not is_read and (is_named_so or any(map(str.isdigit, others)))
        for where, pair in doubtful.items():
            if pair in text and not (holds_numbers and len(lines[where]) == len(header)):
                return f"{where}: {pair[-60:]}"
    return ""


def _find_header(
    text: str, path: Path, columns: Columns, required: Columns
) -> tuple[str, list[str], int]:
    """The separator is the one that turns a line near the top into the headings that we need."""
    for number, line in enumerate(text.split("\n", TITLE_ROWS)[:TITLE_ROWS], 1):
        for separator in ",;\t|，":
            with suppress(csv.Error):
                header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if _is_header(header, columns, required):
                    return separator, header, number
    raise _no_header(path, required)


def _is_header(values: Sequence[str], columns: Columns, required: Columns) -> bool:
    return _positions(values, columns).keys() >= required.keys()


def _no_header(path: Path, required: Columns) -> FileError:
    return FileError(f"{path} needs a header row with the columns {' and '.join(required)}.")


def _positions(headings: Sequence[str], columns: Columns) -> dict[str, int]:
    """A heading may carry a remark, as in "Answer (A-D)". One without comes first."""
    bare = [re.split(r"[(（\[【\n]| - ", heading.strip())[0] for heading in headings]
    places = {_plain(text): n for each in (bare, headings) for n, text in [*enumerate(each)][::-1]}
    found = {
        name: [places[x] for x in map(_plain, known) if x in places]
        for name, known in columns.items()
    }
    return {name: places[0] for name, places in found.items() if places}


@lru_cache(maxsize=1024)
def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:100])).casefold()


def _row(
    where: str, header: list[str], positions: dict[str, int], values: list[Any], separator: str = ""
) -> Row:
    values = [v.replace("\xa0", " ").strip() if isinstance(v, str) else v for v in values]
    filled = {place: value for place, value in enumerate(values) if value not in ("", None, [])}
    cells = {name: filled[place] for name, place in positions.items() if place in filled}
    headings = {name: header[place] for name, place in positions.items()}
    return Row(where, cells, separator, headings, len(filled.keys() - positions.values()))


def _without_text_prefix(cell: str) -> str:
    """Without what keeps a cell as text in a spreadsheet: ="007", or the ' of '=1+1."""
    return re.sub(r"""^="(.*)"$|^'(?=[-+=@\d][^']*$)""", lambda match: match[1] or "", cell)
