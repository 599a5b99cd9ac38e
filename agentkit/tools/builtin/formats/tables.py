"""Tables written as in Markdown, so that every cell keeps its row and its column."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_LIST_MARKER = re.compile(r"\W|\(?\w{1,2}[.)]|\[\d+\]")


class Piece(NamedTuple):
    """Some text on a line, with a wide gap on each side."""

    text: str
    left: float
    right: float
    top: float = 0
    bottom: float = 0


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """Write a table. A cell that spans several places must be given in each of them."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    cells = [row for row in cells if any(row)]
    width = max(map(len, cells), default=0)
    if width == 1:  # a table with one column is only a box around some text
        return "\n".join(["", *(row[0] for row in cells), ""])
    lines = []
    # A row with nothing but its first cell's text is a title, and must not become the header.
    while len(cells) > 1 and set(cells[0]) <= {cells[0][0], ""}:
        lines.append(cells.pop(0)[0])
    for row in cells:
        padding = [""] * (width - len(row))
        lines.append(f"| {' | '.join(row + padding)} |")
    return "\n".join(["", "", *lines, "", ""])


def with_aligned_tables(lines: Sequence[Sequence[Piece]]) -> str:
    """Join lines of text, and turn the lines whose pieces form columns into a table."""
    return "\n".join(_lines_and_tables(lines))


def _lines_and_tables(lines: Sequence[Sequence[Piece]]) -> Iterator[str]:
    for has_columns, group in groupby(lines, _has_columns):
        block = list(group)
        columns = _columns_of(block) if has_columns and len(block) > 1 else []
        if len(columns) > 1:
            yield table_text([[_text_in(column, line) for column in columns] for line in block])
        else:
            yield from (" ".join(piece.text for piece in line) for line in block)


def _has_columns(line: Sequence[Piece]) -> bool:
    """Say whether a line may be a row. A list's bullet or number is not a column."""
    return len(line) > 2 or (len(line) == 2 and not _LIST_MARKER.fullmatch(line[0].text))


def _columns_of(lines: list[Sequence[Piece]]) -> list[tuple[float, float]]:
    """Return the left and right edge of each column. Columns have a gap that crosses every line."""
    columns: list[tuple[float, float]] = []
    for left, right in sorted((piece.left, piece.right) for line in lines for piece in line):
        if columns and left <= columns[-1][1]:
            last_left, last_right = columns.pop()
            columns.append((last_left, max(right, last_right)))
        else:
            columns.append((left, right))
    return columns


def _text_in(column: tuple[float, float], line: Sequence[Piece]) -> str:
    left, right = column
    return " ".join(piece.text for piece in line if left <= piece.left <= right)
