"""Read the files that are text already: plain text, Markdown, CSV, notebooks and JSON."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from agentkit.host.textfiles import FileError, decode, read_bytes, read_text
from agentkit.tools.builtin.formats.document import (
    HEADING,
    MAX_TEXT_BYTES,
    Document,
    Reading,
    reporting_damage,
)
from agentkit.tools.builtin.formats.pdf import read_pdf
from agentkit.tools.builtin.formats.tables import Piece, table_text, with_aligned_tables

_RECORD_ADVICE = 'Each must be like {"title": "...", "text": "..."}.'
_TABBED_ROWS = re.compile(r"^(?:\t*[^\t\n]+\t.*(?:\n|\Z)){2,}", re.MULTILINE)
_PIPED_ROWS = re.compile(r"^[^|\n]+\|.*\n[ :]*-+[ :]*\|[ :|-]*(?:\n.*\|.*)*", re.MULTILINE)


def read_plain(path: Path) -> Reading:
    """Read text or Markdown. The title is the heading on the first line, or the file's name."""
    content = read_bytes(path, MAX_TEXT_BYTES, str(path))
    if content.startswith(b"%PDF-"):  # as a browser may save one, with no ending
        return read_pdf(path)
    text = _with_tables(decode(content, str(path))).strip()
    first_line, _, rest = text.partition("\n")
    if HEADING.match(first_line) and rest:
        heading = HEADING.sub("", first_line)
        return Reading([Document(heading, rest, part=heading)])
    return Reading([Document(path.stem, text)])


def read_csv(path: Path) -> Reading:
    """Read a table. Its separator is the one that stands on the most lines."""
    text = re.sub(r"\Asep=.\n", "", read_text(path, MAX_TEXT_BYTES))  # a hint for Excel
    lines = text.split("\n", 100)[:100]
    separator = max("\t;,", key=lambda sign: sum(sign in line for line in lines))
    with reporting_damage(path):
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    return Reading([Document(path.stem, table_text(rows))])


def read_notebook(path: Path) -> Reading:
    """Read each cell, with what it printed."""
    import nbformat

    reading = Reading([])
    with reporting_damage(path):
        notebook = nbformat.reader.reads(read_text(path, MAX_TEXT_BYTES))  # type: ignore[no-untyped-call]
        for number, cell in enumerate(nbformat.convert(notebook, 4).cells, 1):  # type: ignore[no-untyped-call]
            outputs = [each.get("data", each) for each in cell.get("outputs", [])]
            text = "\n".join([cell.source, *(_with_tables(_output_text(each)) for each in outputs)])
            reading.documents.append(Document(path.stem, text, part=f"cell {number}"))
            if any(kind.startswith("image/") for each in outputs for kind in each):
                reading.left_out = ["pictures"]
    return reading


def read_records(path: Path) -> Reading:
    """Read JSON Lines, or a JSON array."""
    text = read_text(path, MAX_TEXT_BYTES)
    if re.match(r"\s*\{ *\n", text):  # one object, laid out on several lines
        return Reading([_record(_parse_json(text, str(path)), str(path))])
    if re.match(r"\s*\[", text):
        records = enumerate(_parse_json(text, str(path)), 1)
        return Reading([_record(record, f"{path}, item {number}") for number, record in records])
    # Not splitlines(): it also splits at characters that may stand inside a JSON string.
    lines = (line.lstrip("\ufeff") for line in text.split("\n"))
    places = ((f"{path}, line {number}", line) for number, line in enumerate(lines, 1))
    return Reading([_record(_parse_json(line, at), at) for at, line in places if line.strip()])


def _with_tables(text: str) -> str:
    """Rewrite the tables that are laid out with tabs, spaces or bare pipes."""
    text = _PIPED_ROWS.sub(lambda table: re.sub(r"(?m)^(.+)$", r"| \1 |", table[0]), text)
    text = _TABBED_ROWS.sub(
        lambda table: table_text([row.split("\t") for row in table[0].split("\n")]), text
    )
    return with_aligned_tables([_pieces_of(line) for line in text.split("\n")])


def _pieces_of(line: str) -> list[Piece]:
    if line.lstrip().startswith(("|", "#")):
        return [Piece(line, 0, len(line))]
    # Two spaces separate columns, except after a sentence, where many people type two.
    pieces = re.finditer(r"\S+(?:(?: |(?<=[.!?:,;])  )\S+)*", line)
    return [Piece(found[0], *found.span()) for found in pieces]


def _output_text(output: Any) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output['evalue']}"
    kinds = ("text", "text/markdown", "text/latex", "text/plain")
    return next((output[kind] for kind in kinds if kind in output), "")


def _parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text, parse_int=str, strict=False)  # a title may be 1984
    except json.JSONDecodeError as error:
        at = f"line {error.lineno}, " * ("\n" in text) + f"column {error.colno}"
        raise FileError(f"{where}: not JSON ({error.msg}: {at}). {_RECORD_ADVICE}") from None
    except RecursionError:
        raise FileError(f"{where}: nested too deeply. {_RECORD_ADVICE}") from None


def _record(record: Any, where: str) -> Document:
    if not isinstance(record, dict):
        raise FileError(f"{where}: not a JSON object. {_RECORD_ADVICE}")
    fields = {name.strip().lower(): value for name, value in record.items()}
    for name in ("title", "text"):
        if not isinstance(fields.get(name), str):
            raise FileError(f'{where}: "{name}" is missing or is not a string. {_RECORD_ADVICE}')
    return Document(fields["title"], fields["text"], part=fields["title"])
