"""Write tables as in Markdown, so that every cell keeps its row and its column."""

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
    if width == 1:  # it is only a box around some text
        return "\n".join(["", *(row[0] for row in cells), ""])
    lines = []
    # A row with nothing but its first cell's text is a title, and must not pass for the header.
    while len(cells) > 1 and set(cells[0]) <= {cells[0][0], ""}:
        lines.append(cells.pop(0)[0])
    lines += [f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in cells]
    return "\n".join(["", "", *lines, "", ""])


def with_aligned_tables(lines: Sequence[Sequence[Piece]]) -> str:
    """Join lines of text. Those whose pieces stand in columns become a table."""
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
    return len(line) > 2 or (len(line) == 2 and not _LIST_MARKER.fullmatch(line[0].text))


def _columns_of(lines: list[Sequence[Piece]]) -> list[tuple[float, float]]:
    """Find the ranges that hold text. A gap that runs through every line separates two."""
    columns: list[tuple[float, float]] = []
    for left, right in sorted((piece.left, piece.right) for line in lines for piece in line):
        if columns and left <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def _text_in(column: tuple[float, float], line: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in line if column[0] <= piece.left <= column[1])
