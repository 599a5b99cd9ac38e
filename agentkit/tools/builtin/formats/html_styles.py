"""The part of CSS that changes what a web page says: hidden text, superscripts and the like."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

Style = dict[str, str]  # CSS properties and their values

_TAG_FOR_STYLE = {
    ("vertical-align", "super"): "sup",
    ("vertical-align", "sub"): "sub",
    ("text-decoration", "line-through"): "del",
}
_BACKGROUNDS = ("background", "background-color", "background-image")
_OFFSETS = ("left", "top", "margin-left", "text-indent")
_PROPERTIES = {"display", "visibility", "opacity", "font-size", "color", *_BACKGROUNDS, *_OFFSETS}
_PROPERTIES |= {name for name, _ in _TAG_FOR_STYLE}
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")


def apply_styles(page: Any) -> bool:
    """Remove what the page hides, and put tags in place of styles. Say whether text was hidden."""
    has_hidden_text = False
    styles = _styled_elements(page)
    is_on_white = _is_all_white(page, [style for _, style in styles])
    for element, style in styles:
        default_display = "none" if element.has_attr("hidden") else ""
        takes_no_space = style.get("display", default_display) == "none"
        if takes_no_space or _cannot_be_seen(element, style, is_on_white):
            if element.name in ("html", "body"):
                continue  # a page that stays hidden until its script has run is meant to be read
            if element.text.strip():
                has_hidden_text = True
            element.clear()
            if takes_no_space:  # otherwise it keeps its place, which matters in a table
                element.extract()
        elif element.parent and element.name not in ("sup", "sub", "del", "s", "td", "th", "tr"):
            for declaration, tag in _TAG_FOR_STYLE.items():
                if declaration in style.items():
                    element.wrap(page.new_tag(tag))
    return has_hidden_text


def _cannot_be_seen(element: Any, style: Style, is_on_white: bool) -> bool:
    is_off_screen = any(re.match(r"-\d{4}", style.get(name, "")) for name in _OFFSETS)
    if is_off_screen or style.get("visibility") == "hidden" or style.get("opacity") == "0":
        return True
    # Children may set a size or a colour of their own, so those hide only an element's own text.
    own_text = "".join(element.find_all(string=True, recursive=False))
    has_no_size = style.get("font-size") in ("0", "0px")
    is_white_on_white = is_on_white and bool(_WHITE.fullmatch(style.get("color", "")))
    return bool(own_text.strip()) and (has_no_size or is_white_on_white)


def _is_all_white(page: Any, styles: list[Style]) -> bool:
    """Say whether every background is white. With an outside style sheet, we cannot know that."""
    backgrounds = [style[name] for style in styles for name in _BACKGROUNDS if name in style]
    may_have_colours = page.select_one("link[rel=stylesheet], [bgcolor], [background]")
    return not may_have_colours and all(map(_WHITE.fullmatch, backgrounds))


def _styled_elements(page: Any) -> list[tuple[Any, Style]]:
    """Pair elements with their styles. A later rule wins, and an inline style beats any rule."""
    import tinycss2
    from soupsieve import SelectorSyntaxError

    styles: dict[int, Style] = defaultdict(dict)  # by id, since elements with equal text are equal
    style_tags = page.select("style:not([media=print])")
    sheet = "\n".join(str(tag.string) for tag in style_tags if tag.string)
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (style := _parse_style(rule.content)):
            with suppress(SelectorSyntaxError, NotImplementedError):  # such as p::before
                for element in page.select(tinycss2.serialize(rule.prelude)):
                    styles[id(element)] |= style
    for element in page.select("[style], [hidden]"):
        styles[id(element)] |= _parse_style(element.get("style", ""))
    return [(element, styles[id(element)]) for element in page.find_all() if id(element) in styles]


def _parse_style(css: Any) -> Style:
    import tinycss2

    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in tinycss2.parse_declaration_list(css)
        if declaration.type == "declaration" and declaration.lower_name in _PROPERTIES
    }
