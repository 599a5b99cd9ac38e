"""Prepare a table for a narrow screen. lesson.css does the rest."""

from bs4 import BeautifulSoup, Tag

# The length is in bytes of UTF-8, because a Chinese character says more than a letter does.
_MAX_PLAIN_ROW_BYTES = 130


def fit_to_a_phone(table: Tag) -> None:
    """Let a wide table scroll by itself, but show a table of sentences as a block for each row."""
    table.wrap(BeautifulSoup().new_tag("div", attrs={"class": "table", "tabindex": "0"}))
    headers = [header.get_text() for header in table.select("thead th")]
    rows = [row.find_all(["th", "td"]) for row in table.select("tbody tr")]
    is_regular = len(headers) > 2 and all(len(cells) == len(headers) for cells in rows)
    if not is_regular or not any(_length(cells) > _MAX_PLAIN_ROW_BYTES for cells in rows):
        return
    table["class"] = "stacked"
    for cells in rows:
        for header, cell in zip(headers, cells, strict=True):
            cell["data-label"] = header


def _length(cells: list[Tag]) -> int:
    return sum(len(cell.get_text().encode(errors="replace")) for cell in cells)
