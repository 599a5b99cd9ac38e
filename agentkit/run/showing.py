"""A run's views. They change nothing that has happened."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.host.user_files import write_keeping_earlier
from agentkit.patterns.about import about_of
from agentkit.run.log_edits import event_at
from agentkit.run.recipe import FLOW, Recipe
from agentkit.run.stepping import Stepping
from agentkit.views import cards
from agentkit.views.context import ContextBars, Filling
from agentkit.views.flow_graph import flow_graph, is_node
from agentkit.views.flowcharts import StepsTaken, flowchart, signs
from agentkit.views.graphs import Picture
from agentkit.views.markup import escape, muted
from agentkit.views.meter import Meter, cost
from agentkit.views.offline import offline_page
from agentkit.views.pairs import Side
from agentkit.views.plan_graph import plan_graph
from agentkit.views.source import Code, source

MAX_BARS = 5  # beside the trace, where the graph needs room too

# core/ knows nothing of drawing, so events learn here how to show themselves in a notebook.
Event._repr_html_ = cards.card_by_itself  # type: ignore[attr-defined]


class Showing(Stepping):
    def flowchart(self, seq: int | None = None) -> Picture:
        """The pattern's flowchart, lit where the run stood at this event; by default the latest."""
        return self._pictures(seq).chart()

    def plan_graph(self, seq: int | None = None) -> Picture | None:
        return plan_graph(self._up_to(seq))

    def context(self, seq: int | None = None) -> ContextBars:
        """What filled the model's context, for each request so far."""
        return self._pictures(seq).context()

    def code(self, seq: int | None = None) -> Code:
        """The pattern's source, lit where it was paused at this event, and its variables then."""
        events = self._up_to(seq)
        if seq:
            event_at(self.log, seq)  # refuses a number past the run's end
        if not (pause := self.pauses.at.get(events[-1].place) if events else None):
            return source(self.recipe.pattern)
        # Branches take turns, so the event before may be another's.
        earlier = (e for e in islice(reversed(events), 1, None) if events[-1].is_within(e.scope))
        before = self.pauses.at.get(last.place) if (last := next(earlier, None)) else None
        return Code(pause, before.variables if before else {})

    def _up_to(self, seq: int | None) -> list[Event]:
        """Like `step`, it goes on to that event, so a cell shows the same whenever it is run."""
        if seq:
            self.step(seq)
        return self.log.events[:seq]

    def _pictures(self, seq: int | None) -> "Pictures":
        return Pictures.of(self) if seq is None else Pictures(self.recipe, self._up_to(seq))

    def export(self, path: str | Path) -> None:
        """Write one HTML file that steps through the events so far, with no network."""
        write_keeping_earlier(Path(path), as_one_file(self))

    def __repr__(self) -> str:
        name = self.recipe.pattern_name
        return f"<Run of {name}: {self.status}, {len(self.log.events)} events>"

    def _repr_html_(self) -> str:
        return trace(self)


class Pictures:
    """A run's graphs, kept up event by event, so that an export draws each frame at one cost."""

    def __init__(self, recipe: Recipe, events: Iterable[Event] = ()) -> None:
        self._recipe, self._steps = recipe, StepsTaken()
        self._latest: dict[object, Event] = {}  # of each sort, which is all that the graphs read
        self._first_outputs: dict[object, Event] = {}  # a flow lists its variables as they came
        self._requests: dict[int, Event] = {}  # for each reply, the first event that came of it
        self._fillings: dict[int, Filling] = {}
        for event in events:
            self.add(event)

    @classmethod
    def of(cls, run: Stepping) -> "Pictures":
        waiting = [event for event in list(run.log.questions.values()) if event.kind == "approval"]
        return cls(run.recipe, run.events + waiting)

    def add(self, event: Event) -> None:
        sort = (event.node, event.status) if is_node(event) else (event.kind, *signs(event))
        self._latest.pop(sort, None)
        self._latest[sort] = event
        if is_node(event):
            self._first_outputs.setdefault(sort, event)
        self._steps.add(event)
        if event.reply:
            self._requests.setdefault(id(event.reply), event)

    def context(self, most: int | None = None) -> ContextBars:
        latest = list(islice(reversed(self._requests.values()), most))[::-1]
        for event in latest:
            if event.reply and event.seq not in self._fillings:
                self._fillings[event.seq] = Filling.of(event.seq, event.reply)
        return ContextBars(self._fillings[event.seq] for event in latest)

    def chart(self) -> Picture:
        events = list(self._latest.values())
        if self._recipe.pattern_name.startswith(FLOW):
            return flow_graph(
                self._recipe.options["flow"], [*self._first_outputs.values(), *events]
            )
        chart = about_of(self._recipe.pattern).chart
        return flowchart(chart, events) if chart else self._steps.picture()

    def html(self) -> str:
        plan = plan_graph(list(self._latest.values()))
        pictures: dict[str, Picture | ContextBars | None] = {
            gettext("The plan"): plan,
            gettext("The pattern"): self.chart(),
            gettext("Tokens in the context"): self.context(MAX_BARS),
        }
        return "".join(
            f'<div class="ak-picture">{muted(name)}{picture._repr_html_()}</div>'
            for name, picture in pictures.items()
            if picture
        )


def trace(run: Stepping, tail: str = "", extra: cards.Extra | None = None) -> str:
    history = run.recipe.history
    return cards.trace(run.recipe.task, list(run.log.events), run.status, tail, extra, history)


def side(run: Stepping, name: str) -> Side:
    return Side(name, run.recipe.task, list(run.log.events), run.status, cost(run.log))


def as_one_file(run: Showing) -> str:
    entries, meter, pictures = list(run.log.entries), Meter(), Pictures(run.recipe)

    def frame(seq: int) -> dict[str, str]:
        code = run.code(seq)
        shown = {"code": code.listing(), "variables": code.variables()}
        return shown | {"pictures": pictures.html(), "meter": escape(meter)}

    frames = [frame(0)]
    for entry in entries:
        meter.add([entry])
        if entry.seq:
            pictures.add(entry)
            frames.append(frame(entry.seq))
    events = [entry for entry in entries if entry.seq]
    shown = cards.trace(run.recipe.task, events, run.status, history=run.recipe.history)
    return offline_page(run.recipe.task[:80], shown, frames)
