"""Pictures of boxes and arrows. Graphviz lays them out, and without it they are shown as text."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from agentkit.views import graph_layout, graph_svg
from agentkit.views.graph_layout import Edge, Layout, Size
from agentkit.views.graph_text import LINE_HEIGHT, text_width, wrapped
from agentkit.views.markup import escape, for_a_terminal, verbatim

GREY = "#f1f3f7"
BLUE = "#dbeafe"
GREEN = "#bbf7d0"
YELLOW = "#fde68a"
ORANGE = "#fed7aa"
RED = "#fecaca"
MAX_BOXES = 100  # a larger picture is shown as text

# These lengths are in em. A phone's pane, and a projector's, has room for about PANE_WIDTH.
PANE_WIDTH = 27
MAX_LINE_WIDTH = 22.0
MIN_LINE_WIDTH = 7.0
BOX_PADDING = Size(0.9, 0.55)  # both sides together
LABEL_PADDING = Size(0.5, 0.1)
MARK_WIDTH = 1.1


@dataclass(frozen=True)
class Box:
    id: str
    label: str
    caption: str = ""  # a line above the label
    fill: str = GREY
    style: str = ""  # "bold" or "dashed", so that no reader has to rely on colour alone
    mark: str = ""  # a sign before the label, such as ►
    is_current: bool = False  # a pane that is too small for the graph scrolls to this box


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
            '<div class="ak-graph mathjax_ignore tex2jax_ignore" role="img" tabindex="0" '
            f'style="overflow-x:auto" aria-label="{escape(self.text)}">{svg}</div>'
        )

    def __repr__(self) -> str:
        return for_a_terminal(self.text)


def arrow_text(start: str, end: str, label: str = "") -> str:
    return f"{start} → {end} ({label})" if label else f"{start} → {end}"


def can_draw() -> bool:
    try:
        return bool(graph_layout.render("digraph { a }", "json0"))
    except (ImportError, OSError, ValueError):
        return False


class BoxText(NamedTuple):
    caption: list[str]
    label: list[str]
    size: Size  # of the box around it


class Arrangement(NamedTuple):
    """A picture whose text has been broken into lines, and whose parts have been placed."""

    box_texts: list[BoxText]
    arrow_labels: list[list[str]]
    edges: tuple[Edge, ...]
    layout: Layout


@lru_cache(maxsize=256)
def _draw(picture: Picture) -> str:
    if not 0 < len(picture.boxes) <= MAX_BOXES:
        return ""
    try:
        box_texts, arrow_labels, _, layout = arrange(picture)
    except (ImportError, OSError, ValueError):
        return ""
    parts = [
        graph_svg.arrow(route, arrow.style, label)
        for arrow, label, route in zip(picture.arrows, arrow_labels, layout.routes, strict=True)
    ]
    for box, text, centre in zip(picture.boxes, box_texts, layout.centres, strict=True):
        words = graph_svg.box_text(centre, text.caption, text.label)
        parts.append(graph_svg.box(centre, text.size, box.fill, box.style, words, box.is_current))
    return graph_svg.graph(layout.size, parts)


def arrange(picture: Picture) -> Arrangement:
    """Use the longest lines with which the picture fits a pane, or else the shortest."""
    trial = _arrange_with(picture, [MAX_LINE_WIDTH] * len(picture.boxes), MAX_LINE_WIDTH)
    rows = [centre.y for centre in trial.layout.centres]
    shares = [_share_of_a_row(rows.count(row)) for row in rows]
    for limit in (MAX_LINE_WIDTH, _share_of_a_row(2), MIN_LINE_WIDTH):
        arrangement = _arrange_with(picture, [min(share, limit) for share in shares], limit)
        if arrangement.layout.size.width <= PANE_WIDTH:
            break
    return arrangement


def _share_of_a_row(box_count: int) -> float:
    """Return the width of a line with which this many boxes fit a pane side by side."""
    room = (PANE_WIDTH + graph_layout.GAP) / box_count - graph_layout.GAP - BOX_PADDING.width
    return max(math.floor(room), MIN_LINE_WIDTH)


def _arrange_with(picture: Picture, line_widths: list[float], label_width: float) -> Arrangement:
    """Arrange a picture, given the width of a line in each box, and in the arrows' labels."""
    # Every box has room for a mark, so that the graph stays still when the mark moves.
    mark_width = MARK_WIDTH if any(box.mark for box in picture.boxes) else 0
    box_texts = [
        _box_text(box, line_width, mark_width)
        for box, line_width in zip(picture.boxes, line_widths, strict=True)
    ]
    arrow_labels = [wrapped(arrow.label, label_width) for arrow in picture.arrows]
    indexes = {box.id: index for index, box in enumerate(picture.boxes)}
    edges = tuple(
        Edge(indexes[arrow.start], indexes[arrow.end], _label_size(lines))
        for arrow, lines in zip(picture.arrows, arrow_labels, strict=True)
    )
    layout = graph_layout.lay_out(tuple(text.size for text in box_texts), edges)
    return Arrangement(box_texts, arrow_labels, edges, layout)


def _box_text(box: Box, line_width: float, mark_width: float) -> BoxText:
    caption = wrapped(box.caption, line_width)
    first, *rest = wrapped(box.label, line_width) or [""]
    width = max([text_width(first) + mark_width, *map(text_width, caption + rest)])
    label = [f"{box.mark} {first}".strip(), *rest]
    return BoxText(caption, label, _padded(width, len(caption + label), BOX_PADDING))


def _label_size(lines: list[str]) -> Size | None:
    return _padded(max(map(text_width, lines)), len(lines), LABEL_PADDING) if lines else None


def _padded(width: float, line_count: int, padding: Size) -> Size:
    return Size(width + padding.width, line_count * LINE_HEIGHT + padding.height)
