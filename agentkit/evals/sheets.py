"""Read rows from CSV or JSON Lines, as spreadsheets and editors save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from agentkit.textfiles import FileError, read_text

Columns = Mapping[str, Sequence[str]]  # for each column, the headings that it may go by


class Row(NamedTuple):
    where: str  # for messages: "questions.csv, line 4"
    cells: dict[str, Any]
    separator: str = ""  # a semicolon hints that the file's numbers have a decimal comma


def read_rows(path: str | Path, required: Columns, optional: Columns) -> list[Row]:
    """Every row that is not empty. Other columns are ignored."""
    path = Path(path)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise FileError(f"{path} is a workbook. Save it as CSV UTF-8, and give that file.")
    text, columns = read_text(path), {**required, **optional}
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip()[:1] == "{"
    rows = _json_rows(text, path, columns) if is_json else _csv_rows(text, path, columns, required)
    filled = [row for row in rows if row.cells]
    for row in filled:
        if missing := [name for name in required if name not in row.cells]:
            raise FileError(f"{row.where} has no {missing[0]}. Fill it in, or delete the row.")
    if not filled:
        raise FileError(f"{path} has no rows with {' and '.join(required)}.")
    return filled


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
        cells = _cells(_positions(list(value), columns), list(value.values()))
        if value and not cells:
            raise FileError(f"{where} has none of the keys {', '.join(columns)}.")
        yield Row(where, cells)


def _csv_rows(text: str, path: Path, columns: Columns, required: Columns) -> Iterator[Row]:
    separator, header, header_line = _find_header(text, path, columns, required)
    positions = _positions(header, columns)
    width = max(number for number, heading in enumerate(header, 1) if heading.strip())
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for values in reader:
            where, is_below_header = f"{path}, line {line}", line > header_line
            line = reader.line_num + 1
            if not is_below_header or values == header:
                continue
            if any(value.strip() for value in values[max(width, len(header)) :]):
                raise FileError(
                    f"{where} has more cells than the header. "
                    f'Put "quotes" round any text that holds a {separator!r}.'
                )
            yield Row(where, _cells(positions, [_unguarded(v) for v in values]), separator)
    except csv.Error as error:
        raise FileError(f"{path}, line {line}: {error}. Check its quotes.") from None


def _find_header(
    text: str, path: Path, columns: Columns, required: Columns
) -> tuple[str, list[str], int]:
    """The separator is the one that turns a line near the top into the headings that we need."""
    for number, line in enumerate(text.split("\n", 50)[:50], 1):
        for separator in ",;\t|":
            with suppress(csv.Error):
                header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if _positions(header, columns).keys() >= required.keys():
                    return separator, header, number
    raise FileError(f"{path} needs a header row with the columns {' and '.join(required)}.")


def _positions(headings: Sequence[str], columns: Columns) -> dict[str, int]:
    plain = [" ".join(re.sub(r"[\W_]", " ", heading).casefold().split()) for heading in headings]
    found = {name: [plain.index(x) for x in known if x in plain] for name, known in columns.items()}
    return {name: places[0] for name, places in found.items() if places}


def _cells(positions: dict[str, int], values: Sequence[Any]) -> dict[str, Any]:
    cells = {name: values[place] for name, place in positions.items() if place < len(values)}
    cells = {name: v.strip() if isinstance(v, str) else v for name, v in cells.items()}
    return {name: value for name, value in cells.items() if value not in ("", None, [])}


def _unguarded(cell: str) -> str:
    """Without what keeps a cell as text in a spreadsheet: ="007", or the ' of '=1+1."""
    return re.sub(r"""^="(.*)"$|^'(?=[-+=@\d][^']*$)""", lambda match: match[1] or "", cell)
