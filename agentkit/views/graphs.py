"""Pictures of boxes and arrows. Graphviz draws them, and without it they are shown as text."""

import os
import re
import textwrap
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from agentkit.views.markup import escape, for_a_terminal, printable, verbatim

LINE_COLOUR = "#8a93a3"  # readable on a light page and on a dark one
GREY = "#f1f3f7"
BLUE = "#dbeafe"
GREEN = "#bbf7d0"
YELLOW = "#fde68a"
ORANGE = "#fed7aa"
RED = "#fecaca"
LINE_WIDTH = 30  # characters, in the label of a box
MAX_LINES = 4  # in the label of a box
MAX_BOXES = 100  # a larger picture is shown as text
_GRAPHVIZ_LOCK = Lock()  # Graphviz has global state, so two drawings at once can crash Python


@dataclass(frozen=True)
class Box:
    id: str
    label: str
    caption: str = ""  # a line above the label
    fill: str = GREY
    style: str = ""  # "bold" or "dashed", so that no reader has to rely on colour alone


@dataclass(frozen=True)
class Arrow:
    start: str
    end: str
    label: str = ""
    style: str = "solid"


@dataclass(frozen=True)
class Picture:
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    text: str  # the same picture in words, for a terminal or a screen reader

    def _repr_html_(self) -> str:
        if not (svg := _draw(self)):
            return verbatim(self.text, code=True)
        return (
            '<div class="ak-graph mathjax_ignore tex2jax_ignore" role="img" '
            f'aria-label="{escape(self.text)}">{svg}</div>'
        )

    def __repr__(self) -> str:
        return for_a_terminal(self.text)


def arrow_text(start: str, end: str, label: str = "") -> str:
    return f"{start} → {end} ({label})" if label else f"{start} → {end}"


def can_draw() -> bool:
    return bool(_to_svg("digraph { a }"))


def as_png(picture: Picture) -> bytes:
    """Draw a PNG for a saved notebook, where git hosts and Jupyter would remove inline SVG."""
    return _render(_dot(picture, background="white"), "png")


@lru_cache(maxsize=256)
def _draw(picture: Picture) -> str:
    svg = _to_svg(_dot(picture)) if len(picture.boxes) <= MAX_BOXES else ""
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>| id=\"\w+\"(?= class)", "", svg, flags=re.DOTALL)
    return svg[svg.find("<svg") :].replace("<svg", '<svg style="max-width:100%;height:auto"', 1)


def _dot(picture: Picture, background: str = "transparent") -> str:
    """Write the picture in DOT, the language that Graphviz reads."""
    import graphviz

    font = {"fontname": "Helvetica,Arial,sans-serif", "fontsize": "12"}
    graph = graphviz.Digraph(
        graph_attr={"bgcolor": background, "ranksep": "0.25", "nodesep": "0.25"},
        node_attr={
            "shape": "box",
            "color": LINE_COLOUR,
            "height": "0.3",
            "margin": "0.14,0.06",
            **font,
        },
        edge_attr={"color": LINE_COLOUR, "fontcolor": LINE_COLOUR, "arrowsize": "0.7", **font},
    )
    # Graphviz reads a colon in a name as a port, so the boxes are given numbers for names.
    names = {box.id: f"box{number}" for number, box in enumerate(picture.boxes)}
    for box in picture.boxes:
        label = "\\n".join(_literal(line) for line in [box.caption, *_wrapped(box.label)] if line)
        attributes = {"style": f"filled,rounded,{box.style}".strip(","), "fillcolor": box.fill}
        if box.style == "bold":
            attributes |= {"penwidth": "3", "color": "#b45309"}
        graph.node(names[box.id], graphviz.nohtml(label), **attributes)
    for arrow in picture.arrows:
        caption = graphviz.nohtml(_literal(f" {arrow.label}")) if arrow.label else None
        graph.edge(names[arrow.start], names[arrow.end], caption, style=arrow.style)
    return str(graph.source)


def _to_svg(source: str) -> str:
    try:
        return _render(source, "svg").decode()
    except (ImportError, OSError, ValueError):
        return ""


def _render(source: str, format: str) -> bytes:
    import pygraphviz  # its wheels include Graphviz, so students need not install `dot`

    with _GRAPHVIZ_LOCK:
        _load_fonts_quietly()
        with closing(pygraphviz.AGraph(string=source)) as graph:
            return bytes(graph.draw(format=format, prog="dot"))


@cache
def _load_fonts_quietly() -> None:
    """Make a first drawing with standard error turned off.

    pygraphviz has its own copy of fontconfig, which warns about the settings of a newer system.
    A notebook would show that warning in red.
    """
    import pygraphviz

    with Path(os.devnull).open("wb") as nowhere:
        standard_error = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            pygraphviz.AGraph(string="digraph { a }").draw(format="svg", prog="dot")
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)


def _wrapped(text: str) -> list[str]:
    has_wide_characters = re.search("[\u3000-\u9fff]", text)  # Chinese ones are twice as wide
    width = LINE_WIDTH // 2 if has_wide_characters else LINE_WIDTH
    lines = textwrap.wrap(text[: width * (MAX_LINES + 2)], width, break_on_hyphens=False)
    if len(lines) > MAX_LINES:
        lines = lines[:MAX_LINES]
        lines[-1] += "…"
    return lines


def _literal(text: str) -> str:
    """Escape `&` and `\\`, which Graphviz interprets even inside quotes."""
    import graphviz

    return str(graphviz.escape(printable(text).replace("&", "&amp;")))
