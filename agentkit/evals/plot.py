"""A plot of each arm's accuracy and confidence interval, beside its cost.

The labels are always in English, since the computer may have no Chinese font.
"""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from agentkit.views.markup import printable

# Names are kept as plain text, so the browser chooses their font and `$5 or $6` is not a formula.
STYLE: Any = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "agentkit"}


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
        import matplotlib
        from matplotlib.figure import Figure

        names, accuracies, intervals, calls, seconds = zip(*self.bars, strict=True)
        rows = range(len(names))
        file = io.StringIO()
        with matplotlib.rc_context(STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure = Figure((8.5, 0.9 + 0.42 * len(names)), layout="constrained")
            axes = figure.subplots(1, 3, sharey=True, width_ratios=(2, 1, 1))
            axes[0].barh(rows, [100 * accuracy for accuracy in accuracies], color="#93c5fd")
            for row, (low, high) in enumerate(intervals):
                axes[0].plot([100 * low, 100 * high], [row, row], "k|-", clip_on=False)
            axes[0].set(title="Right, %, with 95% interval", xlim=(0, 100))
            axes[0].set_yticks(rows, map(printable, names))
            axes[0].invert_yaxis()
            for axis, title, values in [
                (axes[1], "Model calls", calls),
                (axes[2], "Seconds", seconds),
            ]:
                axis.bar_label(axis.barh(rows, values, color="#fcd34d"), fmt=" %.1f")
                axis.set(title=title, xlim=(0, 1.35 * max(values) or 1))
            figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
        document = file.getvalue()
        return document[document.index("<svg") :]  # without the XML header, so it fits into HTML

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Plot of {', '.join(bar.name for bar in self.bars)}>"
