"""Ask Graphviz where a graph's boxes, arrows and labels go. All lengths are in em.

Graphviz is told only their sizes, so a layout does not depend on this computer's fonts.
"""

import json
import os
from collections.abc import Iterable
from contextlib import closing
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from agentkit.host.browser import IN_BROWSER

POINTS_PER_EM = 18  # Graphviz measures positions in points, and sizes in inches
INCHES_PER_EM = POINTS_PER_EM / 72
GAP = 0.9  # between two boxes in a row
ROW_GAP = 1.1
_GRAPHVIZ_LOCK = Lock()  # Graphviz has global state, so two drawings at once can crash Python

Attributes = dict[str, str]


class Point(NamedTuple):
    x: float
    y: float  # downwards


class Size(NamedTuple):
    width: float
    height: float


class Edge(NamedTuple):
    start: int  # the index of a box
    end: int
    label_size: Size | None


class Route(NamedTuple):
    curve: list[Point]  # the points of a cubic Bézier spline, up to the base of the arrowhead
    tip: Point
    label_start: Point | None  # the middle of the label's left side, which is next to the curve


class Layout(NamedTuple):
    size: Size
    centres: list[Point]  # one for each box
    routes: list[Route]  # one for each edge


@lru_cache(maxsize=256)
def lay_out(sizes: tuple[Size, ...], edges: tuple[Edge, ...]) -> Layout:
    source = dot_source(
        (size_attributes(size) | {"label": ""} for size in sizes),
        (
            (edge.start, edge.end, {"id": str(index), "label": _empty_label(edge.label_size)})
            for index, edge in enumerate(edges)
        ),
    )
    placed = json.loads(render(source, "json0"))
    _, _, width, height = (float(number) / POINTS_PER_EM for number in placed["bb"].split(","))

    def point(text: str) -> Point:
        x, y = (float(number) / POINTS_PER_EM for number in text.removeprefix("e,").split(","))
        return Point(x, height - y)

    routes = []
    placed_edges = {edge["id"]: edge for edge in placed.get("edges", [])}
    for index, edge in enumerate(edges):
        placed_edge = placed_edges[str(index)]
        tip, *curve = map(point, placed_edge["pos"].split())
        label_start = None
        if edge.label_size:
            centre = point(placed_edge["lp"])
            label_start = Point(centre.x - edge.label_size.width / 2, centre.y)
        routes.append(Route(curve, tip, label_start))
    centres = [point(node["pos"]) for node in placed.get("objects", [])]
    return Layout(Size(width, height), centres, routes)


def size_attributes(size: Size) -> Attributes:
    return {name: f"{length * INCHES_PER_EM:.3f}" for name, length in size._asdict().items()}


def _empty_label(size: Size | None) -> str:
    """Keep room for an arrow's label. Only a table can be given a size of our choosing."""
    if not size:
        return ""
    width, height = (round(length * POINTS_PER_EM) for length in size)
    cell = f'<td width="{width}" height="{height}"></td>'
    return f'<<table border="0" cellspacing="0"><tr>{cell}</tr></table>>'


def dot_source(
    nodes: Iterable[Attributes], edges: Iterable[tuple[int, int, Attributes]], **settings: str
) -> str:
    """Write a graph in DOT, the language that Graphviz reads. An edge joins two nodes by index."""
    import graphviz

    gaps = {"nodesep": str(GAP * INCHES_PER_EM), "ranksep": str(ROW_GAP * INCHES_PER_EM)}
    graph = graphviz.Digraph(
        graph_attr=gaps | settings,
        node_attr={"shape": "box", "margin": "0"},
    )
    for index, attributes in enumerate(nodes):
        graph.node(str(index), **attributes)
    unlabelled = set()
    for start, end, attributes in edges:
        # Graphviz would draw an arrow that leads straight back on top of the one that it answers,
        # and a label could then belong to either. So that arrow goes round by the right side.
        leads_back = attributes["label"] and (end, start) in unlabelled
        sides = {"tailport": "e", "headport": "e"} if leads_back else {}
        graph.edge(str(start), str(end), **attributes, **sides)
        if not attributes["label"]:
            unlabelled.add((start, end))
    return str(graph.source)


def render(source: str, format: str) -> bytes:
    if IN_BROWSER:  # the site has Graphviz as a JavaScript module, which draws no PNG
        return bytes(import_module("viz").render(source, format).encode())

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
