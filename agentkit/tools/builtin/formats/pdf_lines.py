"""Put a PDF's characters together into lines, with their superscripts and columns."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import UNKNOWN_CHARACTER, struck_out, symbol_character
from agentkit.tools.builtin.formats.tables import Piece, with_aligned_tables

Character = dict[str, Any]  # as pdfplumber gives it

# Each of these is a share of the font's size.
WORD_GAP, COLUMN_GAP, LINE_GAP = 0.15, 1.0, 0.7
MAX_SCRIPT_SIZE = 0.9
MAX_CELL_LINES = 10  # more than this is a column of the page
_STYLES: dict[str, Callable[[str], str]] = {
    "raised": as_superscript,
    "lowered": as_subscript,
    "struck out": struck_out,
    "": str,
}


def text_of(characters: list[Character], strokes: list[Any]) -> str:
    """Write characters as text. `strokes` are the page's horizontal lines."""
    from pdfplumber.utils.text import extract_text

    upright = [each for each in characters if each["upright"]]
    pieces = [piece for line in _lines(upright) for piece in _pieces(line, strokes)]
    text = with_aligned_tables(_rows(pieces))
    if turned := [each for each in characters if not each["upright"]]:
        text += f"\n{extract_text(turned, use_text_flow=True)}"
    return text


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    """Group pieces that stand side by side. A table's cell may take several lines."""
    rows: list[list[Piece]] = []
    for piece, following in pairwise([*pieces, None]):
        assert piece
        if rows and _is_beside(piece, rows[-1][-1]):
            # The lines just before this piece are one cell, if they stand beside it too.
            while len(rows) > 1 and len(rows[-2]) == len(rows[-1]) == 1:
                if not _is_beside(piece, rows[-2][0]):
                    break
                rows[-2:] = [[_join_pieces(rows[-2][0], rows[-1][0])]]
            rows[-1].append(piece)
        elif rows and _continues_the_last_cell(piece, following, rows[-1]):
            rows[-1][-1] = _join_pieces(rows[-1][-1], piece)
        else:
            rows.append([piece])
    return rows


def _is_beside(piece: Piece, earlier: Piece) -> bool:
    is_near = earlier.top - piece.top < MAX_CELL_LINES * (piece.bottom - piece.top)
    return piece.left > earlier.right and piece.top < earlier.bottom - 1 and is_near


def _continues_the_last_cell(piece: Piece, following: Piece | None, row: list[Piece]) -> bool:
    if len(row) < 2 or not row[-2].right < piece.left < row[-1].right:
        return False
    if following and _is_beside(following, piece) and not _is_beside(following, row[-1]):
        return False  # it begins a row whose first cells are empty
    return -2 < piece.top - row[-1].bottom < 0.5 * (piece.bottom - piece.top)


def _join_pieces(upper: Piece, lower: Piece) -> Piece:
    left, right = min(upper.left, lower.left), max(upper.right, lower.right)
    return Piece(f"{upper.text}\n{lower.text}", left, right, upper.top, lower.bottom)


def _lines(characters: list[Character]) -> Iterator[list[Character]]:
    line: list[Character] = []
    for each in characters:
        if any(_is_drawn_again(each, earlier) for earlier in line[-1:]):
            continue
        if line and _begins_a_line(each, line[-1]):
            yield line
            line = []
        line.append(each)
    yield line


def _is_drawn_again(character: Character, last: Character) -> bool:
    """Notice bold type that is made by drawing a character twice."""
    shift = abs(character["x0"] - last["x0"]) + abs(character["top"] - last["top"])
    return bool(character["text"] == last["text"] and shift < 0.1 * last["size"])


def _begins_a_line(character: Character, last: Character) -> bool:
    size = max(character["size"], last["size"])
    has_moved_down = abs(character["bottom"] - last["bottom"]) > LINE_GAP * size
    return bool(has_moved_down or character["x0"] < last["x0"] - 2 * size)


def _pieces(line: list[Character], strokes: list[Any]) -> Iterator[Piece]:
    """Split a line at its wide gaps."""
    group: list[Character] = []
    follows_a_space = False
    for each in line:
        if not each["text"].strip():
            follows_a_space = True
            continue
        gap = (
            (each["x0"] - group[-1]["x1"]) / max(group[-1]["size"], each["size"], 1) if group else 0
        )
        if gap > COLUMN_GAP:
            yield _piece(group, strokes)
            group = []
        group.append(each | {"begins_a_word": bool(group) and (follows_a_space or gap > WORD_GAP)})
        follows_a_space = False
    if group:
        yield _piece(group, strokes)


def _piece(characters: list[Character], strokes: list[Any]) -> Piece:
    spans: list[list[str]] = []  # each a style and its text
    reference = characters[0]  # the latest character that stood on the line itself
    strokes = [each for each in strokes if reference["top"] < each["top"] < reference["bottom"]]
    for each in characters:
        if not (style := _script_style(each, reference)):
            reference = each
            style = "struck out" if _is_struck_out(each, strokes) else ""
        if not spans or spans[-1][0] != style:
            spans.append([style, ""])
        spans[-1][1] += (
            f" {_character_text(each)}" if each["begins_a_word"] else _character_text(each)
        )
    text = "".join(_STYLES[style](words) for style, words in spans)
    return Piece(
        text, characters[0]["x0"], characters[-1]["x1"], reference["top"], reference["bottom"]
    )


def _script_style(character: Character, reference: Character) -> str:
    """Say whether a character is a superscript or a subscript of the text before it."""
    size = reference["size"]
    baseline_rise = character["matrix"][5] - reference["matrix"][5]
    # A PDF may also shift a character and leave its baseline, which only moves its box.
    box_rise = reference["bottom"] - character["bottom"] - 0.2 * (size - character["size"])
    if character["size"] > MAX_SCRIPT_SIZE * size:
        return ""
    rise = baseline_rise or (box_rise if abs(box_rise) > 0.1 * size else 0)
    if rise > 0.15 * size:
        return "raised"
    return "lowered" if rise < -0.05 * size else ""


def _is_struck_out(character: Character, strokes: list[Any]) -> bool:
    x = (character["x0"] + character["x1"]) / 2
    low, high = (character["matrix"][5] + share * character["size"] for share in (0.15, 0.45))
    return any(each["x0"] < x < each["x1"] and low < each["y0"] < high for each in strokes)


def _character_text(character: Character) -> str:
    text = str(character["text"])
    if len(text) == 1 and "\ue000" <= text <= "\uf8ff":  # a code that only its font knows
        font = re.search("Symbol|Wingdings|Webdings", character["fontname"])
        return symbol_character(font[0] if font else "", ord(text))
    return UNKNOWN_CHARACTER if text.startswith("(cid:") else text
