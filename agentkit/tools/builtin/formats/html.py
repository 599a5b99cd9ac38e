"""The reader for web pages. It applies the page's styles, and then markdownify writes the text."""

from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.host.textfiles import read_text
from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import (
    MAX_TEXT_BYTES,
    Document,
    Reading,
    picture_marker,
    reporting_damage,
)
from agentkit.tools.builtin.formats.html_styles import apply_styles
from agentkit.tools.builtin.formats.tables import table_text

NEVER_SHOWN = "script, style, template, noscript, dialog:not([open]), .katex-html"
NOT_TEXT = "img, svg, canvas, video, audio, iframe, object, embed"
MAX_SPAN = 1000  # browsers also let a cell span at most this many columns
_LATEX_FOR_MATHML = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{}^{{{}}}",
    "mover": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "munder": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
}


def read_html(path: Path) -> Reading:
    from bs4 import BeautifulSoup

    with reporting_damage(path):
        page = BeautifulSoup(read_text(path, MAX_TEXT_BYTES), "lxml")
        left_out: list[str] = []
        if apply_styles(page):
            left_out.append(Phrase("hidden text"))
        for element in page.select(NEVER_SHOWN):
            element.extract()
        for element in page.select(NOT_TEXT):
            if element.get("alt") != "":  # an empty description marks a decoration
                left_out.append(Phrase("pictures or embedded objects"))
                element.replace_with(picture_marker(str(element.get("alt", ""))))
        for element in page.select("rt, rp"):  # such as pinyin, which would split its word
            left_out.append(Phrase("pronunciation guides"))
            element.extract()
        for element in page.select("summary, option, button, legend, figcaption"):
            element.insert_after(" ")  # otherwise its last word would join the next
        for element in page.select("math"):
            element.replace_with(f"${element.get('alttext') or _latex(element)}$")
        for element in reversed(page.select("sup, sub")):  # the innermost ones first
            convert = as_superscript if element.name == "sup" else as_subscript
            element.replace_with(convert(element.text))
        for element in page.select("input[type=checkbox], input[type=radio]"):
            element.replace_with("☑" if element.has_attr("checked") else "☐")
        text = _converter().convert_soup(page)
    return Reading([Document(path.stem, text)], list(dict.fromkeys(left_out)))


def _latex(element: Any) -> str:
    """Write MathML as LaTeX, which is how models know equations."""
    if element.name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = element.find_all(recursive=False)
    if not children:
        return str(element.text.strip())
    parts = [_latex(child) for child in children]
    if element.name in _LATEX_FOR_MATHML:
        return _LATEX_FOR_MATHML[element.name].format(*parts, "", "")  # a part may be missing
    if element.name == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if element.name == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    separator = {"mtable": r" \\ ", "mtr": " & "}.get(element.name, "")
    return separator.join(parts)


def _converter() -> Any:
    """Return a markdownify converter that writes tables in our way."""
    from markdownify import MarkdownConverter

    class Converter(MarkdownConverter):
        def convert_table(self, table: Any, text: str, parent_tags: set[str]) -> str:
            if table.select_one("table, h1, h2, h3") or table.get("role") == "presentation":
                return f"\n\n{text}\n\n"  # this table only lays the page out
            caption = table.caption.text if table.caption else ""
            return f"\n\n{caption}{table_text(_grid(table, self.convert_soup))}"

        def convert_td(self, cell: Any, text: str, parent_tags: set[str]) -> str:
            return f"\n{text}\n"

        convert_th = convert_tr = convert_td

    return Converter(
        heading_style="atx",
        bullets="-",
        strip=["a", "b", "i", "em", "strong", "code", "hr"],
        escape_asterisks=False,
        escape_underscores=False,
    )


def _grid(table: Any, text_of: Any) -> list[list[str]]:
    """Return a table's rows, with each cell repeated in every place that it spans."""
    rows = table.find_all("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while column in grid[number]:
                column += 1
            text = text_of(cell)
            for spanned_row in grid[number : number + _span(cell, "rowspan")]:
                spanned_row |= dict.fromkeys(range(column, column + _span(cell, "colspan")), text)
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: Any, name: str) -> int:
    span = cell.get(name, "").strip()
    return min(int(span) or 1, MAX_SPAN) if span.isdecimal() else 1
