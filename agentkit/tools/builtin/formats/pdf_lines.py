"""The geometry that joins a PDF's characters into lines, superscripts and columns."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import UNKNOWN_CHARACTER, struck_out, symbol_character
from agentkit.tools.builtin.formats.tables import Piece, with_aligned_tables

Character = dict[str, Any]  # as pdfplumber gives it

# Each of these is a share of the font's size.
WORD_GAP = 0.15
COLUMN_GAP = 1.0
LINE_GAP = 0.7
MAX_SCRIPT_SIZE = 0.9  # of a superscript or a subscript

MAX_CELL_LINES = 10  # with more lines than this, it is a column of the page
_STYLES: dict[str, Callable[[str], str]] = {
    "superscript": as_superscript,
    "subscript": as_subscript,
    "struck out": struck_out,
    "": str,
}


def text_of(characters: list[Character], strokes: list[Any]) -> str:
    """Write characters as text. `strokes` are the page's horizontal lines."""
    from pdfplumber.utils.text import extract_text

    upright = [character for character in characters if character["upright"]]
    pieces = [piece for line in _lines(upright) for piece in _pieces(line, strokes)]
    text = with_aligned_tables(_rows(pieces))
    if turned := [character for character in characters if not character["upright"]]:
        text += f"\n{extract_text(turned, use_text_flow=True)}"
    return text


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    """Group pieces that stand side by side. A table's cell may take several lines."""
    rows: list[list[Piece]] = []
    for index, piece in enumerate(pieces):
        following = pieces[index + 1] if index + 1 < len(pieces) else None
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
        return False  # the piece begins a row whose first cells are empty
    return -2 < piece.top - row[-1].bottom < 0.5 * (piece.bottom - piece.top)


def _join_pieces(upper: Piece, lower: Piece) -> Piece:
    left = min(upper.left, lower.left)
    right = max(upper.right, lower.right)
    return Piece(f"{upper.text}\n{lower.text}", left, right, upper.top, lower.bottom)


def _lines(characters: list[Character]) -> Iterator[list[Character]]:
    line: list[Character] = []
    for character in characters:
        if line and _is_drawn_again(character, line[-1]):
            continue
        if line and _begins_a_line(character, line[-1]):
            yield line
            line = []
        line.append(character)
    yield line


def _is_drawn_again(character: Character, last: Character) -> bool:
    """Say whether this is the second copy of a character, which some programs draw for bold."""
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
    for character in line:
        if not character["text"].strip():
            follows_a_space = True
            continue
        begins_a_word = False
        if group:
            gap = _gap_between(group[-1], character)
            if gap > COLUMN_GAP:
                yield _piece(group, strokes)
                group = []
            else:
                begins_a_word = follows_a_space or gap > WORD_GAP
        group.append(character | {"begins_a_word": begins_a_word})
        follows_a_space = False
    if group:
        yield _piece(group, strokes)


def _gap_between(left: Character, right: Character) -> float:
    """Return the space between two characters, as a share of the font's size."""
    return float((right["x0"] - left["x1"]) / max(left["size"], right["size"], 1))


def _piece(characters: list[Character], strokes: list[Any]) -> Piece:
    """Write characters that stand close together, and mark their styles."""
    reference = characters[0]  # the latest character that was neither raised nor lowered
    strokes = [line for line in strokes if reference["top"] < line["top"] < reference["bottom"]]
    styled: list[tuple[str, str]] = []  # each character's style and text
    for character in characters:
        style = _script_style(character, reference)
        if not style:
            reference = character
            style = "struck out" if _is_struck_out(character, strokes) else ""
        space = " " if character["begins_a_word"] else ""
        styled.append((style, space + _character_text(character)))
    text = ""
    for style, span in groupby(styled, key=lambda pair: pair[0]):
        text += _STYLES[style]("".join(letters for _, letters in span))
    left = characters[0]["x0"]
    right = characters[-1]["x1"]
    return Piece(text, left, right, reference["top"], reference["bottom"])


def _script_style(character: Character, reference: Character) -> str:
    """Return "superscript" or "subscript" if the character is one, or else an empty string."""
    size = reference["size"]
    baseline_rise = character["matrix"][5] - reference["matrix"][5]
    # A PDF may also shift a character and leave its baseline, which only moves its box.
    box_rise = reference["bottom"] - character["bottom"] - 0.2 * (size - character["size"])
    if character["size"] > MAX_SCRIPT_SIZE * size:
        return ""
    rise = baseline_rise or (box_rise if abs(box_rise) > 0.1 * size else 0)
    if rise > 0.15 * size:
        return "superscript"
    return "subscript" if rise < -0.05 * size else ""


def _is_struck_out(character: Character, strokes: list[Any]) -> bool:
    """Say whether a horizontal line crosses the middle of a character."""
    x = (character["x0"] + character["x1"]) / 2
    baseline = character["matrix"][5]
    low = baseline + 0.15 * character["size"]
    high = baseline + 0.45 * character["size"]
    return any(line["x0"] < x < line["x1"] and low < line["y0"] < high for line in strokes)


def _character_text(character: Character) -> str:
    text = str(character["text"])
    if len(text) == 1 and "\ue000" <= text <= "\uf8ff":  # only the font knows what this code means
        font = re.search("Symbol|Wingdings|Webdings", character["fontname"])
        return symbol_character(font[0] if font else "", ord(text))
    return UNKNOWN_CHARACTER if text.startswith("(cid:") else text
