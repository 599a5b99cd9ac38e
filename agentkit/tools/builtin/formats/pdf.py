"""Read a PDF. It holds only characters and lines at their places, which pdfplumber lists."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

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

_MATH_FONT = re.compile(r"(?i)math|CMMI|CMEX|MT-?Extra")
_MIN_CONTRAST = 12  # of 255


def read_pdf(path: Path) -> Reading:
    import pdfplumber

    for library in ("pypdf", "pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)  # they report each flaw they repair
    content = read_bytes(path, officefiles.MAX_FILE_BYTES, str(path))
    documents, pages_with = [], defaultdict(list)
    with reporting_damage(path):
        _check_that_it_can_be_opened(content, path)
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            for number, page in enumerate(pdf.pages, 1):
                visible = _visible_characters(page)
                text = _join_split_words(_page_text(page, visible))
                documents.append(Document(path.stem, text, part=f"page {number}"))
                for omission in _left_out(page, visible, text):
                    pages_with[omission].append(str(number))
                page.close()  # which frees its memory
    if not any(document.text.strip() for document in documents):
        raise FileError(f"{path} has no text, so it may be a scan. Put it through OCR first.")
    left_out = [f"{omission} on page {', '.join(pages)}" for omission, pages in pages_with.items()]
    return Reading(documents, left_out)


def _check_that_it_can_be_opened(content: bytes, path: Path) -> None:
    """Refuse a locked file or a huge one now. pdfplumber would unpack it without any limit."""
    import pypdf

    unpacked = 0
    try:
        for page in pypdf.PdfReader(io.BytesIO(content)).pages:
            drawing = page.get_contents()
            unpacked += 0 if drawing is None else len(drawing.get_data())
            if unpacked > officefiles.MAX_UNPACKED_BYTES:
                raise officefiles.too_big_unpacked(path)
    except pypdf.errors.FileNotDecryptedError:
        raise FileError(f"{path} is locked with a password. Save a copy without.") from None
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

    def leaves_no_mark(character: Character) -> bool:
        has_its_font = "+" in character["fontname"] or character["text"].isascii()
        rows = [max(0, round((character[y] - top) * image.scale)) for y in ("top", "bottom")]
        columns = [max(0, round((character[x] - left) * image.scale)) for x in ("x0", "x1")]
        box = pixels[rows[0] : rows[1] + 1, columns[0] : max(columns[1], columns[0] + 1)]
        # Without its font, this computer may draw nothing where the reader's would.
        return has_its_font and (box.size == 0 or int(np.ptp(box)) < _MIN_CONTRAST)

    visible = []
    for is_blank, group in groupby(page.chars, leaves_no_mark):
        characters = list(group)
        if not (is_blank and any(each["text"].isalnum() for each in characters)):
            visible += characters
    return visible


def _page_text(page: Any, characters: list[Character]) -> str:
    """Write the page in the order in which it was drawn, which keeps two columns apart."""
    tables = [table for table in page.find_tables() if min(len(table.rows), len(table.columns)) > 1]
    strokes = page.horizontal_edges

    def table_of(character: Character) -> Any:
        return next((table for table in tables if _is_inside(character, table.bbox)), None)

    parts, written = [], []
    for table, group in groupby(characters, table_of):
        if table is None:
            parts.append(text_of(list(group), strokes))
        elif table not in written:
            written.append(table)
            parts.append(_ruled_table(table, characters, strokes))
    return "\n".join(parts)


def _ruled_table(table: Any, characters: list[Character], strokes: list[Any]) -> str:
    """Put each cell in every place that it spans."""
    lefts = sorted({x for cell in table.cells for x in (cell[0], cell[2])})
    tops = sorted({y for cell in table.cells for y in (cell[1], cell[3])})
    characters = [each for each in characters if _is_inside(each, table.bbox)]
    texts: dict[Any, str] = {}

    def text_at(left: float, top: float, right: float, bottom: float) -> str:
        around = (c for c in table.cells if c[0] <= left < c[2] and c[1] <= top < c[3])
        cell = next(around, (left, top, right, bottom))
        if cell not in texts:
            inside = [each for each in characters if _is_inside(each, cell)]
            texts[cell] = text_of(inside, strokes)
        return texts[cell]

    return table_text(
        [
            [text_at(left, top, right, bottom) for left, right in pairwise(lefts)]
            for top, bottom in pairwise(tops)
        ]
    )


def _is_inside(character: Character, box: tuple[float, float, float, float]) -> bool:
    x, y = (character["x0"] + character["x1"]) / 2, (character["top"] + character["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


def _left_out(page: Any, visible: list[Character], text: str) -> Iterator[str]:
    if page.images:
        yield "pictures"
    if len(visible) < len(page.chars):
        yield "hidden text"
    if UNKNOWN_CHARACTER in text:
        yield "characters of an unknown font"
    if "√" in text or any(_MATH_FONT.search(each["fontname"]) for each in visible):
        yield "the layout of equations, such as fractions,"
    if any("/'Link'" not in str(each["data"].get("Subtype")) for each in page.annots):
        yield "comments or form fields"


def _join_split_words(text: str) -> str:
    """Join the words that a line end has split."""
    text = re.sub(r"(?<=[a-z])[-\xad]\n(?=[a-z])", "", text)
    return re.sub(r"(?<=[\u4e00-\u9fff])\s(?=[\u4e00-\u9fff])", "", normalise_characters(text))
