"""A pattern's flowchart, in which the box that a run has reached is highlighted."""

from collections.abc import Iterable, Sequence

from agentkit.core import Event, Phrase
from agentkit.host.language import gettext, translate
from agentkit.patterns import Chart
from agentkit.views.graphs import YELLOW, Arrow, Box, Picture, arrow_text
from agentkit.views.labels import translate_label
from agentkit.views.wording import kind_label

START = Phrase("Task")


def flowchart(chart: Chart, events: Sequence[Event] = ()) -> Picture:
    labels = {name: translate_label(name) for name in chart.boxes}
    arrows = [Arrow(start, end, translate_label(label)) for start, end, label in chart.lines]
    return _picture(labels, arrows, current_box(chart, events))


def current_box(chart: Chart, events: Sequence[Event]) -> str:
    """Return the box for the latest event that has one, or else the chart's first box."""
    boxes = chart.boxes
    for event in reversed(events):
        for sign in chart_keys(event):
            for name, lit_by in boxes.items():
                if sign and f" {sign.lower()} " in f" {lit_by.lower()} ":
                    return name
    return next(iter(boxes), START)


def chart_keys(event: Event) -> list[str]:
    """Return the words in a chart's `lit_by` that match this event, the most specific first."""
    if event.kind == "answer":
        return ["answer"]
    if event.kind == "plan" and event.fields.get("is_progress"):
        return ["progress"]
    purpose = event.request.purpose if event.request and event.scope == "main" else ""
    return [f"tool:{event.fields.get('tool')}", purpose, event.kind]


class StepsTaken:
    """A chart of the steps that a run has really taken, for a pattern that declares no chart."""

    def __init__(self) -> None:
        self._arrows: dict[Arrow, None] = {}  # a set that keeps its order
        self._latest_box: dict[str, str] = {"main": START}  # for each branch that is still open
        self._current: str = START
        self._latest_seq = 0

    def add(self, event: Event) -> None:
        self._current = _box_for(event)
        if event.seq <= self._latest_seq:  # a waiting question is added again, to highlight it
            return
        for start in self._take_boxes_before(event):
            self._arrows[Arrow(start, self._current)] = None
        self._latest_box[event.scope] = self._current
        self._latest_seq = event.seq

    def _take_boxes_before(self, event: Event) -> list[str]:
        """Return the boxes that lead to this event, and close the branches that it joins."""
        joined = [scope for scope in self._latest_box if scope.startswith(f"{event.scope}/")]
        if joined:
            return [self._latest_box.pop(scope) for scope in joined]
        enclosing = [scope for scope in self._latest_box if event.is_within(scope)]
        innermost = max(enclosing, key=len, default="")
        return [self._latest_box.get(innermost, START)]

    def picture(self) -> Picture:
        names = [START, *(arrow.end for arrow in self._arrows)]
        return _picture({name: translate(name) for name in names}, self._arrows, self._current)


def _box_for(event: Event) -> str:
    return f"{event.tool:.40}()" if event.kind == "action" else kind_label(event.kind)


def _picture(labels: dict[str, str], arrows: Iterable[Arrow], current: str) -> Picture:
    """Draw a chart. `labels` has the text to show for the name of each box."""
    boxes = []
    for name, label in labels.items():
        if name == current:
            boxes.append(Box(name, label, fill=YELLOW, style="bold", mark="►", is_current=True))
        else:
            boxes.append(Box(name, label))
    arrows = tuple(arrows)
    lines = [gettext("Now at: {where}", where=labels.get(current, current))]
    lines += [arrow_text(labels[arrow.start], labels[arrow.end], arrow.label) for arrow in arrows]
    return Picture(tuple(boxes), arrows, "\n".join(lines))
