"""A plot of each arm's accuracy and confidence interval, beside its cost.

It is written directly as SVG, because a browser's Python has no plotting library. Lengths are in
pixels, and y grows downwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agentkit.host.language import gettext
from agentkit.views.graph_text import text_width
from agentkit.views.markup import escape, printable

FONT_SIZE = 13
MARGIN = 8
ROW_HEIGHT = 32  # The titles have the first row, and the scale has the one after the last bar.
BAR_HEIGHT = 22
ACCURACY_WIDTH = 300
COST_WIDTH = 150
GAP = 30  # between two panels
BLUE, YELLOW, GREY = "#93c5fd", "#fcd34d", "#d1d5db"


class Bar(NamedTuple):
    name: str
    accuracy: float
    interval: tuple[float, float]
    calls: float
    seconds: float


@dataclass(frozen=True, repr=False)
class Plot:
    bars: Sequence[Bar]

    @property
    def svg(self) -> str:
        names = [printable(bar.name) for bar in self.bars]
        names_end = MARGIN + FONT_SIZE * max(map(text_width, names), default=0)
        calls = [bar.calls for bar in self.bars]
        seconds = [bar.seconds for bar in self.bars]
        panels = [
            (ACCURACY_WIDTH, _accuracy_panel(self.bars)),
            (COST_WIDTH, _cost_panel(gettext("Model calls"), calls)),
            (COST_WIDTH, _cost_panel(gettext("Seconds"), seconds)),
        ]
        parts = [_text(names_end, row, name, "end") for row, name in enumerate(names, 1)]
        left = names_end + MARGIN
        for panel_width, panel in panels:
            parts.append(f'<g transform="translate({left:.1f})">{panel}</g>')
            left += panel_width + GAP
        width, height = round(left - GAP + MARGIN), ROW_HEIGHT * (len(names) + 2)
        # A notebook shows an SVG as an image, which cannot follow a dark theme. So it is white.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{FONT_SIZE}">'
            f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
        )

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Plot of {', '.join(bar.name for bar in self.bars)}>"


def _accuracy_panel(bars: Sequence[Bar]) -> str:
    parts = [_text(0, 0, gettext("Right, with 95% interval"))]
    for percent in range(0, 101, 25):
        x = ACCURACY_WIDTH * percent / 100
        parts += [_grid_line(x, len(bars)), _text(x, len(bars) + 1, f"{percent}%", "middle")]
    for row, bar in enumerate(bars, 1):
        low, high = (ACCURACY_WIDTH * end for end in bar.interval)
        parts += [_bar(row, ACCURACY_WIDTH * bar.accuracy, BLUE), _error_bar(row, low, high)]
    return "".join(parts)


def _cost_panel(title: str, values: Sequence[float]) -> str:
    room = 0.7 * COST_WIDTH  # for the longest bar, so that its number fits after it
    parts = [_text(0, 0, title), _grid_line(0, len(values))]
    for row, value in enumerate(values, 1):
        length = room * value / (max(values) or 1)
        parts += [_bar(row, length, YELLOW), _text(length + 4, row, f"{value:.1f}")]
    return "".join(parts)


def _middle_of(row: int) -> float:
    return (row + 0.5) * ROW_HEIGHT


def _text(x: float, row: int, text: str, anchor: str = "start") -> str:
    baseline = _middle_of(row) + 0.35 * FONT_SIZE
    return f'<text x="{x:.1f}" y="{baseline:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _bar(row: int, length: float, colour: str) -> str:
    top = _middle_of(row) - BAR_HEIGHT / 2
    return f'<rect y="{top:g}" width="{length:.1f}" height="{BAR_HEIGHT}" fill="{colour}"/>'


def _error_bar(row: int, low: float, high: float) -> str:
    """Draw a horizontal line, with a short vertical one at each end."""
    y = _middle_of(row)
    ends = "".join(f"M{x:.1f} {y - 5:g} v10 " for x in (low, high))
    return f'<path d="{ends}M{low:.1f} {y:g} H{high:.1f}" stroke="black" stroke-width="1.5"/>'


def _grid_line(x: float, row_count: int) -> str:
    return f'<path d="M{x:g} {ROW_HEIGHT} v{ROW_HEIGHT * row_count}" stroke="{GREY}"/>'
