"""Read a web page. markdownify writes the text, once the page's styles have been applied."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.host.textfiles import read_text
from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import (
    MAX_TEXT_BYTES,
    Document,
    Reading,
    picture_marker,
    reporting_damage,
)
from agentkit.tools.builtin.formats.tables import table_text

NEVER_SHOWN = "script, style, template, noscript, dialog:not([open]), .katex-html"
NOT_TEXT = "img, svg, canvas, video, audio, iframe, object, embed"
MAX_SPAN = 1000  # as in browsers
_HIDING = {("visibility", "hidden"), ("opacity", "0"), ("font-size", "0"), ("font-size", "0px")}
_TAG_FOR_STYLE = {
    ("vertical-align", "super"): "sup",
    ("vertical-align", "sub"): "sub",
    ("text-decoration", "line-through"): "del",
}
_BACKGROUNDS = ("background", "background-color", "background-image")
_OFFSETS = ("left", "top", "margin-left", "text-indent")
_PROPERTIES = {"display", "color", *_BACKGROUNDS, *_OFFSETS}
_PROPERTIES |= {name for name, _ in [*_HIDING, *_TAG_FOR_STYLE]}
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")
_MATHML = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    **dict.fromkeys(["msup", "mover"], "{}^{{{}}}"),
    **dict.fromkeys(["msub", "munder"], "{}_{{{}}}"),
    **dict.fromkeys(["msubsup", "munderover"], "{}_{{{}}}^{{{}}}"),
}


def read_html(path: Path) -> Reading:
    from bs4 import BeautifulSoup

    with reporting_damage(path):
        page = BeautifulSoup(read_text(path, MAX_TEXT_BYTES), "lxml")
        left_out = ["hidden text"] if _apply_styles(page) else []
        for element in page.select(NEVER_SHOWN):
            element.extract()
        for element in page.select(NOT_TEXT):
            if element.get("alt") != "":  # an empty description marks a decoration
                left_out.append("pictures or embedded objects")
                element.replace_with(picture_marker(str(element.get("alt", ""))))
        for element in page.select("rt, rp"):  # such as pinyin, which would split its word
            left_out.append("pronunciation guides")
            element.extract()
        for element in page.select("summary, option, button, legend, figcaption"):
            element.insert_after(" ")  # or its last word would join the next
        for element in page.select("math"):
            element.replace_with(f"${element.get('alttext') or _latex(element)}$")
        for element in reversed(page.select("sup, sub")):
            element.replace_with(
                (as_superscript if element.name == "sup" else as_subscript)(element.text)
            )
        for element in page.select("input[type=checkbox], input[type=radio]"):
            element.replace_with("☑" if element.has_attr("checked") else "☐")
        text = _converter().convert_soup(page)
    return Reading([Document(path.stem, text)], list(dict.fromkeys(left_out)))


def _apply_styles(page: Any) -> bool:
    """Remove what the page hides, and say whether any of it was text."""
    has_hidden_text = False
    styles = _styles(page)
    is_on_white = _is_all_white(page, [style for _, style in styles])
    for element, style in styles:
        is_gone = style.get("display", "none" if element.has_attr("hidden") else "") == "none"
        if is_gone or _cannot_be_seen(element, style, is_on_white):
            # Pages that stay hidden until their script has run are meant to be read.
            if element.name not in ("html", "body"):
                has_hidden_text = has_hidden_text or bool(element.text.strip())
                element.clear()
                if is_gone:  # otherwise it keeps its place, which matters in a table
                    element.extract()
        elif element.parent and element.name not in ("sup", "sub", "del", "s", "td", "th", "tr"):
            for declaration in style.items() & _TAG_FOR_STYLE.keys():
                element.wrap(page.new_tag(_TAG_FOR_STYLE[declaration]))
    return has_hidden_text


def _cannot_be_seen(element: Any, style: dict[str, str], is_on_white: bool) -> bool:
    if any(re.match(r"-\d{4}", style.get(name, "")) for name in _OFFSETS):  # off the screen
        return True
    hiding = dict(style.items() & _HIDING)
    is_white = is_on_white and _WHITE.fullmatch(style.get("color", ""))
    # Children may set a size or a colour of their own, so those hide only an element's own text.
    has_own_text = "".join(element.find_all(string=True, recursive=False)).strip()
    return bool(hiding.keys() - {"font-size"} or (has_own_text and (hiding or is_white)))


def _is_all_white(page: Any, styles: list[dict[str, str]]) -> bool:
    """Say whether every background is white. With an outside style sheet, that is unknown."""
    backgrounds = [style[name] for style in styles for name in _BACKGROUNDS if name in style]
    has_other_colours = page.select_one("link[rel=stylesheet], [bgcolor], [background]")
    return not has_other_colours and all(map(_WHITE.fullmatch, backgrounds))


def _styles(page: Any) -> list[tuple[Any, dict[str, str]]]:
    """Pair elements with their styles. A later rule wins, and the element's own wins over all."""
    import tinycss2
    from soupsieve import SelectorSyntaxError

    styles: dict[int, dict[str, str]] = defaultdict(dict)
    sheet = "\n".join(
        str(each.string) for each in page.select("style:not([media=print])") if each.string
    )
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (declared := _declarations(rule.content)):
            with suppress(SelectorSyntaxError, NotImplementedError):  # such as p::before
                for element in page.select(tinycss2.serialize(rule.prelude)):
                    styles[id(element)] |= declared
    for element in page.select("[style], [hidden]"):
        styles[id(element)] |= _declarations(element.get("style", ""))
    return [(each, styles[id(each)]) for each in page.find_all() if id(each) in styles]


def _declarations(css: Any) -> dict[str, str]:
    import tinycss2

    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_declaration_list(css)
        if each.type == "declaration" and each.lower_name in _PROPERTIES
    }


def _latex(element: Any) -> str:
    """Write MathML as LaTeX, which is how models know equations."""
    if element.name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not (children := element.find_all(recursive=False)):
        return str(element.text.strip())
    parts = [_latex(child) for child in children]
    if element.name in _MATHML:
        return _MATHML[element.name].format(*parts, "", "")
    if element.name == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if element.name == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    return {"mtable": r" \\ ", "mtr": " & "}.get(element.name, "").join(parts)


def _converter() -> Any:
    from markdownify import MarkdownConverter

    class Converter(MarkdownConverter):
        def convert_table(self, table: Any, text: str, parent_tags: set[str]) -> str:
            if table.select_one("table, h1, h2, h3") or table.get("role") == "presentation":
                return f"\n\n{text}\n\n"  # it only lays the page out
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
    """Put each cell in every place that it spans."""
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
