"""The rows of an Excel workbook, each cell as the text that it shows."""

import re
import warnings
from contextlib import closing
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from agentkit.host import officefiles

TURNED_INTO_A_DATE = "#DATE!"  # like the spreadsheet's own errors, it is refused as an answer


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """By name, without the hidden ones. A formula counts for its last result."""
    import openpyxl

    archive, sheets = officefiles.open_archive(path), {}
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and drop-down lists
            closing(openpyxl.load_workbook(archive, read_only=True, data_only=True)) as workbook,
        ):
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs misstate them
                    sheets[sheet.title] = [list(map(_shown, row)) for row in sheet.iter_rows()]
    except Exception:  # a damaged file can make the library raise anything
        raise officefiles.damaged(path) from None
    return sheets


def _shown(cell: Any) -> str:
    value, form = cell.value, re.sub(r'"[^"]*"|\[[^]]*]', "", cell.number_format or "")
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}"), form.partition(";")[0])
        case date() if "y" not in form.lower():  # what becomes of a typed 1/2 or 3-4
            return TURNED_INTO_A_DATE
        case datetime() | time():
            return re.sub(r"( 00:00)?:00$", "", str(value))
    return str(value)


def _number(number: Decimal, form: str) -> str:
    if "?/" in form:
        return str(Fraction(number).limit_denominator(1000))
    number = number.scaleb(2) if "%" in form else number
    if places := re.search(r"0\.(0+)(?![0#E])", form):
        return f"{number:.{len(places[1])}f}" + "%" * ("%" in form)
    digits = len(form) if re.fullmatch("0+", form) else 0
    return f"{number.normalize():f}".zfill(digits) + "%" * ("%" in form)
