"""The reader for PDF files.

A PDF has no paragraphs or tables, but only characters and lines at positions on a page. pdfplumber
lists those, and we rebuild the text from them.
"""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.host import officefiles
from agentkit.host.textfiles import FileError, read_bytes
from agentkit.parsing.characters import normalise_characters
from agentkit.tools.builtin.formats.document import (
    UNKNOWN_CHARACTER,
    Document,
    Reading,
    reporting_damage,
)
from agentkit.tools.builtin.formats.pdf_lines import Character, text_of
from agentkit.tools.builtin.formats.tables import table_text

Box = tuple[float, float, float, float]  # left, top, right, bottom

_MATH_FONT = re.compile(r"(?i)math|CMMI|CMEX|MT-?Extra")
_MIN_CONTRAST = 12  # on a grey scale from 0 to 255


def read_pdf(path: Path) -> Reading:
    import pdfplumber

    for library in ("pypdf", "pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)  # they report each flaw they repair
    content = read_bytes(path, officefiles.MAX_FILE_BYTES, str(path))
    reading = Reading([])
    pages_by_omission = defaultdict(list)
    with reporting_damage(path):
        _check_that_it_can_be_opened(content, path)
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            for number, page in enumerate(pdf.pages, 1):
                visible = _visible_characters(page)
                text = _join_split_words(_page_text(page, visible))
                reading.documents.append(Document(path.stem, text, part=f"page {number}"))
                if not text.strip():
                    reading.blank_pages.append(number)
                for omission in _left_out(page, visible, text):
                    pages_by_omission[omission].append(str(number))
                page.close()  # this frees its memory
    if len(reading.blank_pages) == len(reading.documents):
        raise FileError(
            Phrase("{path} has no text, so it may be a scan. Put it through OCR first.", path=path)
        )
    for omission, pages in pages_by_omission.items():
        reading.left_out.append(
            Phrase("{omission} on page {pages}", omission=omission, pages=", ".join(pages))
        )
    return reading


def _check_that_it_can_be_opened(content: bytes, path: Path) -> None:
    """Refuse a locked file or a huge one now. pdfplumber would unpack it without any limit."""
    import pypdf

    unpacked = 0
    try:
        for page in pypdf.PdfReader(io.BytesIO(content)).pages:
            drawing = page.get_contents()
            if drawing is not None:
                unpacked += len(drawing.get_data())
            if unpacked > officefiles.MAX_UNPACKED_BYTES:
                raise officefiles.too_big_unpacked(path)
    except pypdf.errors.FileNotDecryptedError:
        raise FileError(
            Phrase("{path} is locked with a password. Save a copy without one.", path=path)
        ) from None
    except pypdf.errors.LimitReachedError:
        raise officefiles.too_big_unpacked(path) from None


def _visible_characters(page: Any) -> list[Character]:
    """Draw the page, and leave out the text that makes no mark: white, covered or off the page."""
    import numpy as np

    if not page.chars:
        return []
    image = page.to_image(width=1000)
    pixels = np.asarray(image.original.convert("L"))
    left, top, _, _ = image.bbox
    scale: float = image.scale

    def to_pixels(distance: float) -> int:
        return max(0, round(distance * scale))

    def leaves_no_mark(character: Character) -> bool:
        is_font_embedded = "+" in character["fontname"]
        if not (is_font_embedded or character["text"].isascii()):
            return False  # without the font, we may draw nothing where a reader would see text
        y0, y1 = (to_pixels(character[edge] - top) for edge in ("top", "bottom"))
        x0, x1 = (to_pixels(character[edge] - left) for edge in ("x0", "x1"))
        box = pixels[y0 : y1 + 1, x0 : max(x1, x0 + 1)]
        return box.size == 0 or int(np.ptp(box)) < _MIN_CONTRAST

    visible = []
    for is_blank, group in groupby(page.chars, leaves_no_mark):
        characters = list(group)
        # Spaces leave no mark either, so only letters and digits count as hidden text.
        if not (is_blank and any(character["text"].isalnum() for character in characters)):
            visible += characters
    return visible


def _page_text(page: Any, characters: list[Character]) -> str:
    """Write the page in the order in which it was drawn, which keeps two columns apart."""
    tables = [table for table in page.find_tables() if min(len(table.rows), len(table.columns)) > 1]
    strokes = page.horizontal_edges

    def table_of(character: Character) -> Any:
        return next((table for table in tables if _is_inside(character, table.bbox)), None)

    parts = []
    written_tables = []
    for table, group in groupby(characters, table_of):
        if table is None:
            parts.append(text_of(list(group), strokes))
        elif table not in written_tables:
            written_tables.append(table)
            parts.append(_ruled_table(table, characters, strokes))
    return "\n".join(parts)


def _ruled_table(table: Any, characters: list[Character], strokes: list[Any]) -> str:
    """Write a table that is drawn with lines, with each cell in every place that it spans."""
    column_edges = sorted({x for left, _, right, _ in table.cells for x in (left, right)})
    row_edges = sorted({y for _, top, _, bottom in table.cells for y in (top, bottom)})
    characters = _characters_inside(table.bbox, characters)

    @cache  # a merged cell is asked for once in each of its places
    def cell_text(cell: Box) -> str:
        return text_of(_characters_inside(cell, characters), strokes)

    rows = []
    for top, bottom in pairwise(row_edges):
        row = []
        for left, right in pairwise(column_edges):
            cells = (cell for cell in table.cells if _contains(cell, left, top))
            row.append(cell_text(next(cells, (left, top, right, bottom))))
        rows.append(row)
    return table_text(rows)


def _characters_inside(box: Box, characters: list[Character]) -> list[Character]:
    return [character for character in characters if _is_inside(character, box)]


def _is_inside(character: Character, box: Box) -> bool:
    centre_x = (character["x0"] + character["x1"]) / 2
    centre_y = (character["top"] + character["bottom"]) / 2
    return _contains(box, centre_x, centre_y)


def _contains(box: Box, x: float, y: float) -> bool:
    left, top, right, bottom = box
    return left <= x < right and top <= y < bottom


def _left_out(page: Any, visible: list[Character], text: str) -> Iterator[str]:
    """Yield the name of each kind of content on the page that its text does not show."""
    if page.images:
        yield Phrase("pictures")
    if len(visible) < len(page.chars):
        yield Phrase("hidden text")
    if UNKNOWN_CHARACTER in text:
        yield Phrase("characters of an unknown font")
    if "√" in text or any(_MATH_FONT.search(character["fontname"]) for character in visible):
        yield Phrase("the layout of equations (such as fractions)")
    if any("/'Link'" not in str(annotation["data"].get("Subtype")) for annotation in page.annots):
        yield Phrase("comments or form fields")


def _join_split_words(text: str) -> str:
    """Join the words that a line end has split."""
    text = re.sub(r"(?<=[a-z])[-\xad]\n(?=[a-z])", "", text)
    return re.sub(r"(?<=[\u4e00-\u9fff])\s(?=[\u4e00-\u9fff])", "", normalise_characters(text))
