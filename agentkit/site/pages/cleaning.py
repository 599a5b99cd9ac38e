"""Make the HTML in a notebook safe to publish, so that it runs nothing and fetches nothing."""

import re
import warnings
from functools import lru_cache

import nh3
import tinycss2
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

_SVG_TAGS = {"svg", "g", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_SVG_TAGS |= {"text", "tspan"}
_SVG_ATTRIBUTES = {"viewBox", "width", "height", "x", "y", "rx", "ry", "cx", "cy", "r", "d"}
_SVG_ATTRIBUTES |= {"x1", "y1", "x2", "y2", "points", "transform", "opacity", "fill", "stroke"}
_SVG_ATTRIBUTES |= {"stroke-width", "stroke-dasharray", "text-anchor", "font-size", "font-family"}
_COMMON_ATTRIBUTES = {"id", "class", "style", "title", "lang", "align", "role", "tabindex"}
_COMMON_ATTRIBUTES |= {"aria-label", "aria-current", "data-kind", "data-label"}
_MATH_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "msub", "msup", "mfrac", "msqrt"}
_SAFE_TAGS = nh3.ALLOWED_TAGS | _SVG_TAGS | _MATH_TAGS | {"tfoot", "section", "font"}
EMBEDDING_TAGS = ["iframe", "video", "audio", "embed"]  # each of these becomes a link
_EXPECTED_TAGS = {*_SAFE_TAGS, *EMBEDDING_TAGS, "style"}
_FETCHING_STYLE = re.compile(r"(url|image|image-set|src)\(", re.IGNORECASE)


def parse_html(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "html.parser")


def clean_html(html: BeautifulSoup) -> str:
    """Return only the markup that is known to be safe."""
    return _CLEANER.clean(str(html))


def show_unknown_tags(prose: BeautifulSoup) -> None:
    """Turn tags such as <think> and <script> into text, so that cleaning hides no words."""
    for tag in prose.find_all():
        if tag.name not in _EXPECTED_TAGS and not tag.find_parent(
            ["svg", "math", "video", "audio"]
        ):
            _show_as_text(tag)


def _show_as_text(tag: Tag) -> None:
    attributes = "".join(
        f' {name}="{value}"' if value else f" {name}" for name, value in tag.attrs.items()
    )
    tag.insert_before(f"<{tag.name}{attributes}>")
    if tag.name == "script":
        tag.replace_with(f"{tag.string or ''}</script>")
    else:
        tag.unwrap()


def _safe_attribute(tag: str, name: str, value: str) -> str | None:
    if name == "style":
        return _safe_style(value)
    if name == "href" and value.lower().startswith("data:"):  # only a picture may hold its data
        return None
    return None if name in ("fill", "stroke") and _FETCHING_STYLE.search(value) else value


@lru_cache(maxsize=1024)  # the cards repeat a few styles thousands of times
def _safe_style(style: str) -> str:
    """Drop the declarations that fetch a file, or that could cover the rest of the page."""
    declarations = [
        each.serialize()
        for each in tinycss2.parse_blocks_contents(style)
        if each.type == "declaration" and each.lower_name != "position"
    ]
    return ";".join(text for text in declarations if not _FETCHING_STYLE.search(text))


_CLEANER = nh3.Cleaner(
    tags=_SAFE_TAGS,
    attributes=nh3.ALLOWED_ATTRIBUTES
    | dict.fromkeys(_SVG_TAGS, _SVG_ATTRIBUTES)
    | {"*": _COMMON_ATTRIBUTES, "details": {"open"}, "font": {"color"}},
    attribute_filter=_safe_attribute,
    url_schemes={"http", "https", "mailto", "data"},
)
