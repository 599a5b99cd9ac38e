"""The SVG for the parts of a graph. It takes its font, and that font's size, from the page."""

import math
from collections.abc import Sequence

from agentkit.views.graph_layout import Point, Route, Size
from agentkit.views.graph_text import LINE_HEIGHT
from agentkit.views.markup import escape

LINE_COLOUR = "#8a93a3"  # readable on a light page and on a dark one
BOLD_COLOUR = "#b45309"
TEXT_COLOUR = "#111111"  # in a box, which is light on any page
CAPTION_COLOUR = "#444444"
SMALLEST_SCALE = 0.85  # a graph shrinks this far to fit its pane, and after that it scrolls
MARGIN = 0.25  # em, around the graph
LABEL_INDENT = 0.3  # em, between an arrow and its label
UNITS_PER_EM = 20  # browsers draw a very small font badly, even if it is then enlarged


def graph(size: Size, parts: Sequence[str]) -> str:
    """Put the parts in an <svg>. A style sheet may resize it by --ak-width and --ak-shape."""
    width, height = (length + 2 * MARGIN for length in size)
    variables = f"--ak-width:{width:.2f}em;--ak-shape:{width / height:.3f}"
    style = (
        f"width:{width:.2f}em;min-width:{width * SMALLEST_SCALE:.2f}em;max-width:100%;height:auto"
    )
    return (
        f'<div style="{variables}">'
        f'<svg style="{style}" viewBox="{_units(-MARGIN, -MARGIN, width, height)}">'
        f'<g font-size="{UNITS_PER_EM}" text-anchor="middle" stroke-width="1.5">'
        f"{''.join(parts)}</g></svg></div>"
    )


def box(centre: Point, size: Size, fill: str, style: str, text: str, is_current: bool) -> str:
    left, top = centre.x - size.width / 2, centre.y - size.height / 2
    classes = "ak-box ak-current" if is_current else "ak-box"
    return (
        f'<g class="{classes}">'
        f'<rect x="{_units(left)}" y="{_units(top)}" width="{_units(size.width)}" '
        f'height="{_units(size.height)}" rx="8" fill="{fill}" {_stroke(style)}/>{text}</g>'
    )


def box_text(centre: Point, caption: Sequence[str], label: Sequence[str]) -> str:
    colours = [CAPTION_COLOUR] * len(caption) + [TEXT_COLOUR] * len(label)
    return _text(centre, [*caption, *label], colours)


def arrow(route: Route, style: str, label: Sequence[str]) -> str:
    start, *rest = (_units(*point) for point in route.curve)
    parts = [
        f'<path d="M{start} C{" ".join(rest)}" fill="none" {_stroke(style)}/>',
        _arrowhead(route.curve[-1], route.tip),
    ]
    if route.label_start:
        x, y = route.label_start
        text = _text(Point(x + LABEL_INDENT, y), label, ["currentColor"] * len(label))
        parts.append(f'<g class="ak-label" text-anchor="start" opacity=".8">{text}</g>')
    return "".join(parts)


def _arrowhead(base: Point, tip: Point) -> str:
    angle = math.atan2(tip.y - base.y, tip.x - base.x)
    across_x, across_y = -0.22 * math.sin(angle), 0.22 * math.cos(angle)
    corners = _units(
        *tip, base.x + across_x, base.y + across_y, base.x - across_x, base.y - across_y
    )
    return f'<polygon points="{corners}" fill="{LINE_COLOUR}"/>'


def _text(anchor: Point, lines: Sequence[str], colours: Sequence[str]) -> str:
    # The middle of a line of text is about a third of an em above its baseline.
    first_baseline = anchor.y - (len(lines) - 1) * LINE_HEIGHT / 2 + 0.35
    # An untrusted notebook removes the SVG but keeps its words, so a space follows each line.
    return "".join(
        f'<text x="{_units(anchor.x)}" y="{_units(first_baseline + index * LINE_HEIGHT)}" '
        f'fill="{colour}">{escape(line)}</text> '
        for index, (line, colour) in enumerate(zip(lines, colours, strict=True))
    )


def _stroke(style: str) -> str:
    if style == "bold":
        return f'stroke="{BOLD_COLOUR}" stroke-width="4"'
    dashes = ' stroke-dasharray="7 5"' if style == "dashed" else ""
    return f'stroke="{LINE_COLOUR}"{dashes}'


def _units(*lengths: float) -> str:
    return " ".join(f"{round(length * UNITS_PER_EM, 1):g}" for length in lengths)
