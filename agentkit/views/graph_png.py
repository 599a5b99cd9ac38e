"""A picture as a PNG, for a saved notebook, where git hosts and Jupyter would remove inline SVG."""

import graphviz

from agentkit.views.graph_layout import (
    POINTS_PER_EM,
    Attributes,
    dot_source,
    render,
    size_attributes,
)
from agentkit.views.graph_svg import BOLD_COLOUR, CAPTION_COLOUR, LINE_COLOUR
from agentkit.views.graphs import Box, BoxText, Picture, arrange

PIXELS_PER_EM = 15  # about the size of a notebook's text
_COMMON = {
    "color": LINE_COLOUR,
    "fontname": "Helvetica,Arial,sans-serif",
    "fontsize": str(POINTS_PER_EM),
}


def as_png(picture: Picture) -> bytes:
    box_texts, arrow_labels, edges, _ = arrange(picture)
    nodes = map(_node, picture.boxes, box_texts)
    arrows = (
        (edge.start, edge.end, _edge(arrow.style, label))
        for edge, arrow, label in zip(edges, picture.arrows, arrow_labels, strict=True)
    )
    dots_per_inch = str(72 * PIXELS_PER_EM / POINTS_PER_EM)
    return render(dot_source(nodes, arrows, bgcolor="white", dpi=dots_per_inch), "png")


def _node(box: Box, text: BoxText) -> Attributes:
    attributes = _COMMON | size_attributes(text.size)
    attributes |= {
        "label": _label(text.caption + text.label),
        "style": f"filled,rounded,{box.style}".strip(","),
        "fillcolor": box.fill,
    }
    if box.style == "bold":
        attributes |= {"penwidth": "3", "color": BOLD_COLOUR}
    return attributes


def _edge(style: str, lines: list[str]) -> Attributes:
    label = _label([f" {line} " for line in lines])
    return _COMMON | {"label": label, "style": style, "fontcolor": CAPTION_COLOUR}


def _label(lines: list[str]) -> str:
    """Join lines, and escape `&` and `\\`, which Graphviz interprets even inside quotes."""
    escaped = (graphviz.escape(line.replace("&", "&amp;")) for line in lines)
    return str(graphviz.nohtml("\\n".join(escaped)))
