"""The reader for Word files. The anydoc library finds their lists, tables, notes and equations."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.host import officefiles
from agentkit.tools.builtin.formats.document import (
    Document,
    Reading,
    picture_marker,
    reporting_damage,
    struck_out,
)
from agentkit.tools.builtin.formats.tables import table_text

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def read_word(path: Path) -> Reading:
    import anydoc

    from agentkit.tools.builtin.formats.word_formatting import loses_text, with_formatting_applied

    with reporting_damage(path):
        content, left_out = with_formatting_applied(officefiles.open_archive(path))
        document = anydoc.to_document(content, "docx")
    notes = [f"[^{note.id}]: {_text_of(note.blocks)}" for note in document.notes]
    text = "\n".join([*_with_tabbed_tables(_text_of(document.blocks)), *notes])
    if loses_text(content, text):
        left_out.append(Phrase("some text in an unusual layout"))
    return Reading([Document(path.stem, text)], left_out)


def _with_tabbed_tables(text: str) -> Iterator[str]:
    """Write lines that have the same number of tabs as a table. One tab usually means a list."""
    for tabs, group in groupby(text.split("\n"), lambda line: line.count("\t")):
        lines = list(group)
        if tabs > 1 and len(lines) > 1:
            yield table_text([line.split("\t") for line in lines])
        else:
            yield from lines


def _text_of(blocks: Iterable[Any]) -> str:
    return "\n".join(map(_block_text, blocks))


def _block_text(block: Any) -> str:
    match block.kind:
        case "heading":
            return f"# {_inline_text(block.content)}"
        case "paragraph":
            return _inline_text(block.content)
        case "list":
            items = enumerate(block.list.items, block.list.start)
            return "\n".join(
                f"{item.marker_label or _marker(block.list.marker, number)} {_text_of(item.blocks)}"
                for number, item in items
            )
        case "table":
            return _table_text(block.table)
        case "math":
            return f"${block.text}$"
    return str(block.text or _text_of(block.blocks or []))


def _inline_text(inlines: Iterable[Any]) -> str:
    pieces = []
    for inline in inlines:
        match inline.kind:
            case "text":
                pieces.append(struck_out(inline.text) if inline.style.strike else inline.text)
            case "link":
                pieces.append(_inline_text(inline.content))
            case "math":
                pieces.append(f"${inline.text}$")
            case "image":
                pieces.append(picture_marker(inline.alt))
            case "note_ref":
                pieces.append(f"[^{inline.note_id}]")
            case "checkbox":
                pieces.append("☑" if inline.checked else "☐")
            case "line_break":
                pieces.append("\n")
    return "".join(pieces)


def _table_text(table: Any) -> str:
    def cell_at(slot: Any) -> Any:
        """Return the cell in this place, or the merged cell that covers it."""
        return slot.cell or table.grid[slot.origin_row][slot.origin_col].cell

    if table.kind == "layout":
        cells = [slot.cell for row in table.grid for slot in row if slot.cell]
        return "\n".join(_text_of(cell.blocks) for cell in cells)
    return table_text([[_text_of(cell_at(slot).blocks) for slot in row] for row in table.grid])


def _marker(style: str, number: int) -> str:
    """Number an item as Word shows it, since other text may refer to "item (b)"."""
    if style == "bullet":
        return "-"
    label = str(number)
    if style.endswith("alpha"):
        rounds, letter = divmod(number - 1, 26)  # after z, Word goes on with aa, bb and so on
        label = chr(ord("a") + letter) * (rounds + 1)
    elif style.endswith("roman"):
        label = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if style.startswith('upper') else label}."
