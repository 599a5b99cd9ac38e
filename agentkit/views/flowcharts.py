"""A pattern's flowchart, with the box lit at which a run now stands."""

from collections.abc import Sequence

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.patterns import Chart
from agentkit.views.graphs import Arrow, Box, Picture

START = "Task"


def flowchart(chart: Chart, events: Sequence[Event] = ()) -> Picture:
    return _drawn(list(chart.boxes), chart.lines, current_box(chart, events))


def current_box(chart: Chart, events: Sequence[Event]) -> str:
    boxes = chart.boxes
    for event in reversed(events):
        for sign in signs(event):
            for name, lit_by in boxes.items():
                if sign and f" {sign.lower()} " in f" {lit_by.lower()} ":
                    return name
    return next(iter(boxes), START)


def signs(event: Event) -> list[str]:
    """From the most telling to the least."""
    if event.kind == "answer":
        return ["answer"]
    if event.kind == "plan" and event.fields.get("is_progress"):
        return ["progress"]
    purpose = event.request.purpose if event.request and event.scope == "main" else ""
    return [f"tool:{event.fields.get('tool')}", purpose, event.kind]


class StepsTaken:
    """For a pattern with no chart: the steps that a run has really gone through, and no others."""

    def __init__(self) -> None:
        self._arrows: dict[tuple[str, str, str], None] = {}
        self._ends = {"main": START}  # for each branch that has not been joined, its latest box
        self._here, self._seq = START, 0

    def add(self, event: Event) -> None:
        self._here = box = _box_for(event)
        if event.seq <= self._seq:  # a question that waits comes again, to be lit
            return
        joined = [scope for scope in self._ends if scope.startswith(f"{event.scope}/")]
        outer = max((scope for scope in self._ends if event.is_within(scope)), key=len, default="")
        before = [self._ends.pop(scope) for scope in joined] or [self._ends.get(outer, START)]
        self._arrows |= {(start, box, ""): None for start in before}
        self._ends[event.scope], self._seq = box, event.seq

    def picture(self) -> Picture:
        names = dict.fromkeys([START, *(end for _, end, _ in self._arrows)])
        return _drawn(list(names), list(self._arrows), self._here)


def _box_for(event: Event) -> str:
    if event.kind == "action":
        return f"{event.tool:.40}()"
    return {"approval": "Needs approval", "prompt": "Your turn"}.get(
        event.kind, event.kind.capitalize()
    )


def _drawn(names: list[str], lines: list[tuple[str, str, str]], here: str) -> Picture:
    boxes = [
        Box(name, f"► {gettext(name)}", fill="#fde68a", style="bold")
        if name == here
        else Box(name, gettext(name))
        for name in names
    ]
    arrows = [Arrow(start, end, gettext(label)) for start, end, label in lines]
    words = [gettext("Now at: {where}", where=gettext(here))]
    words += [
        f"{gettext(a.start)} → {gettext(a.end)}" + f" ({a.label})" * bool(a.label) for a in arrows
    ]
    return Picture(tuple(boxes), tuple(arrows), "\n".join(words))
