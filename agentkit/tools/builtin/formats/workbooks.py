"""The reader for Excel workbooks, which gives each cell as the text that it shows."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.host import officefiles
from agentkit.host.textfiles import FileError
from agentkit.parsing.characters import as_subscript, as_superscript, normalise_characters
from agentkit.tools.builtin.formats.document import Document, Reading, reporting_damage, struck_out
from agentkit.tools.builtin.formats.tables import table_text

# These mark cells whose value is lost. Like Excel's own errors, they are refused as answers.
TURNED_INTO_A_DATE = "#DATE!"
NEVER_CALCULATED = "#FORMULA!"
MAX_CELLS = 2_000_000  # in one sheet, counting the empty cells between the filled ones

Position = tuple[int, int]  # a row and a column, each counted from 1
FormattedNumber = tuple[float, str]  # a value and its format


@dataclass
class Workbook:
    sheets: dict[str, list[list[str]]]  # a hidden row or column is there, but empty
    left_out: list[str]


def read_workbook(path: Path) -> Reading:
    workbook = read_sheets(path, allow_dates_without_a_year=True)
    documents = []
    for name, rows in workbook.sheets.items():
        columns = [column for column in zip(*rows, strict=True) if any(column)]
        text = table_text(list(zip(*columns, strict=True)))
        documents.append(Document(f"{path.stem} {name}", text, part=f"sheet {name}"))
        if NEVER_CALCULATED in text:
            workbook.left_out.append(
                Phrase("formulas with no saved result in sheet {sheet}", sheet=name)
            )
    return Reading(documents, workbook.left_out)


def read_sheets(path: Path, allow_dates_without_a_year: bool = False) -> Workbook:
    """Read the visible sheets by name. A formula counts as its last result."""
    import openpyxl

    archive = officefiles.open_archive(path)
    workbook = Workbook(sheets={}, left_out=[])
    with reporting_damage(path):
        formulas = openpyxl.load_workbook(archive)
        for sheet in openpyxl.load_workbook(archive, data_only=True, rich_text=True).worksheets:
            if sheet.sheet_state != "visible":
                workbook.left_out.append(Phrase("the hidden sheet {sheet}", sheet=sheet.title))
                continue
            cells = {
                position: cell for position, cell in sheet._cells.items() if cell.value is not None
            }
            texts = _texts_of(cells, allow_dates_without_a_year)
            for position, cell in formulas[sheet.title]._cells.items():
                # A formula whose result is an empty text is marked as a string.
                if (
                    cell.data_type == "f"
                    and position not in cells
                    and sheet.cell(*position).data_type == "n"
                ):
                    texts[position] = NEVER_CALCULATED
            workbook.sheets[sheet.title] = _rows(sheet, texts, workbook.left_out, path)
    return workbook


def _rows(
    sheet: Any, texts: dict[Position, str], left_out: list[str], path: Path
) -> list[list[str]]:
    """Lay the texts out as the sheet shows them, with a merged cell in each of its places."""
    height = max((row for row, _ in texts), default=0)
    width = max((column for _, column in texts), default=0)
    if height * width > MAX_CELLS:
        raise FileError(
            Phrase(
                "{path} has over {limit} cells in the sheet {sheet}.",
                path=path,
                limit=f"{MAX_CELLS:,}",
                sheet=sheet.title,
            )
        )
    for merged in sheet.merged_cells.ranges:
        for row in range(merged.min_row, min(merged.max_row, height) + 1):
            for column in range(merged.min_col, min(merged.max_col, width) + 1):
                texts[row, column] = texts.get((merged.min_row, merged.min_col), "")
    visible = _without_hidden_cells(sheet, texts)
    if len(visible) < len(texts):
        left_out.append(Phrase("hidden rows or columns in sheet {sheet}", sheet=sheet.title))
    if sheet._images or sheet._charts:
        left_out.append(Phrase("pictures or charts in sheet {sheet}", sheet=sheet.title))
    return [
        [visible.get((row, column), "") for column in range(1, width + 1)]
        for row in range(1, height + 1)
    ]


def _without_hidden_cells(sheet: Any, texts: dict[Position, str]) -> dict[Position, str]:
    hidden_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    hidden_columns: set[int] = set()
    for columns in sheet.column_dimensions.values():
        if columns.hidden:
            hidden_columns.update(range(columns.min, columns.max + 1))
    return {
        (row, column): text
        for (row, column), text in texts.items()
        if row not in hidden_rows and column not in hidden_columns
    }


def _texts_of(cells: dict[Position, Any], allow_dates_without_a_year: bool) -> dict[Position, str]:
    numbers = _format_numbers(
        (cell.value, cell.number_format)
        for cell in cells.values()
        if type(cell.value) in (int, float)
    )
    texts = {}
    for position, cell in cells.items():
        has_a_year = "y" in re.sub(r'"[^"]*"|\[[^]]*]', "", cell.number_format.lower())
        match cell.value:
            case bool():
                text = str(cell.value).upper()
            case int() | float():
                text = numbers[cell.value, cell.number_format]
            case date() if not has_a_year:  # Excel makes such a date of a typed 1/2 or 3-4
                day = f"{cell.value.day} {cell.value:%B}"
                text = day if allow_dates_without_a_year else TURNED_INTO_A_DATE
            case datetime() | time():
                text = re.sub(r"( 00:00)?:00$", "", str(cell.value))
            case list():  # rich text, whose parts have fonts of their own
                parts = (_in_font(str(part), getattr(part, "font", None)) for part in cell.value)
                text = "".join(parts)
            case _:
                text = _in_font(str(cell.value), cell.font)
        texts[position] = normalise_characters(text)
    return texts


def _in_font(text: str, font: Any) -> str:
    if font is None:
        return text
    if font.vertAlign == "superscript":
        text = as_superscript(text)
    elif font.vertAlign == "subscript":
        text = as_subscript(text)
    return struck_out(text) if font.strike else text


def _format_numbers(numbers: Iterable[FormattedNumber]) -> dict[FormattedNumber, str]:
    """Have anydoc apply Excel's number formats, which openpyxl only lists."""
    import anydoc
    import openpyxl

    distinct = list(dict.fromkeys(numbers))
    if not distinct:
        return {}
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    for row, (value, number_format) in enumerate(distinct, 1):
        sheet.cell(row, 1, value).number_format = number_format
        sheet.cell(row, 2, "end")  # so that a row which shows nothing is kept
    content = io.BytesIO()
    workbook.save(content)
    lines = anydoc.to_markdown_bytes(content.getvalue(), "xlsx").splitlines()
    shown = [line[1:].removesuffix("| end |").strip() for line in lines if line.endswith("| end |")]
    return {
        (value, number_format): _plain_number(text, value)
        for (value, number_format), text in zip(distinct, shown, strict=True)
    }


def _plain_number(shown: str, value: float) -> str:
    """Drop the separators of thousands, and write a minus where brackets or red stand for one."""
    shown = re.sub(r"(?<=\d),(?=\d{3})|(?<=/) +|\\", "", shown)
    if value < 0 and "-" not in shown and re.search("[1-9]", shown):
        return f"-{re.sub('[()]', '', shown)}"
    return shown
