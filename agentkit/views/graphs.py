"""Draw boxes and arrows with Graphviz. Where nothing can draw, they are shown as text."""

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
LINE_WIDTH, MAX_LINES, MAX_BOXES = 30, 4, 100
_GRAPHVIZ_LOCK = Lock()  # Graphviz keeps global state: two drawings at once can end the process


@dataclass(frozen=True)
class Box:
    id: str
    label: str
    caption: str = ""  # a line above the label
    fill: str = "#f1f3f7"
    style: str = ""  # "bold" or "dashed", so that nothing rests on colour alone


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
    text: str  # the same, in words

    def _repr_html_(self) -> str:
        if not (svg := _draw(self)):
            return verbatim(self.text, code=True)
        return (
            '<div class="ak-graph mathjax_ignore tex2jax_ignore" role="img" '
            f'aria-label="{escape(self.text)}">{svg}</div>'
        )

    def __repr__(self) -> str:
        return for_a_terminal(self.text)


def can_draw() -> bool:
    return bool(_to_svg("digraph { a }"))


def as_png(picture: Picture) -> bytes:
    """For a saved notebook. A git host, and Jupyter before a cell is run, strip inline SVG."""
    return _render(_dot(picture, background="white"), "png")


@lru_cache(maxsize=256)
def _draw(picture: Picture) -> str:
    svg = _to_svg(_dot(picture)) if len(picture.boxes) <= MAX_BOXES else ""
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>| id=\"\w+\"(?= class)", "", svg, flags=re.DOTALL)
    return svg[svg.find("<svg") :].replace("<svg", '<svg style="max-width:100%;height:auto"', 1)


def _dot(picture: Picture, background: str = "transparent") -> str:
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
    # A colon in a name would mean a port, so the boxes go by number.
    names = {box.id: f"box{number}" for number, box in enumerate(picture.boxes)}
    for box in picture.boxes:
        label = "\\n".join(_literal(line) for line in [box.caption, *_wrapped(box.label)] if line)
        look = {"style": f"filled,rounded,{box.style}".strip(","), "fillcolor": box.fill}
        look |= {"penwidth": "3", "color": "#b45309"} if box.style == "bold" else {}
        graph.node(names[box.id], graphviz.nohtml(label), **look)
    for arrow in picture.arrows:
        words = graphviz.nohtml(_literal(f" {arrow.label}")) if arrow.label else None
        graph.edge(names[arrow.start], names[arrow.end], words, style=arrow.style)
    return str(graph.source)


def _to_svg(source: str) -> str:
    try:
        return _render(source, "svg").decode()
    except (ImportError, OSError, ValueError):
        return ""


def _render(source: str, format: str) -> bytes:
    import pygraphviz  # its wheels carry Graphviz, so students need not install `dot`

    with _GRAPHVIZ_LOCK:
        _load_fonts_quietly()
        with closing(pygraphviz.AGraph(string=source)) as graph:
            return bytes(graph.draw(format=format, prog="dot"))


@cache
def _load_fonts_quietly() -> None:
    """Its own copy of fontconfig warns of a newer system's settings, in red under a cell."""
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
    width = LINE_WIDTH // 2 if re.search("[\u3000-\u9fff]", text) else LINE_WIDTH  # twice as wide
    lines = textwrap.wrap(text[: width * (MAX_LINES + 2)], width, break_on_hyphens=False)
    return (
        lines if len(lines) <= MAX_LINES else [*lines[: MAX_LINES - 1], f"{lines[MAX_LINES - 1]}…"]
    )


def _literal(text: str) -> str:
    """Graphviz gives `&` and `\\` a meaning, even inside quotes."""
    import graphviz

    return str(graphviz.escape(printable(text).replace("&", "&amp;")))
