"""Put the views of a whole run together: its trace, its pictures, its code and its export."""

from collections.abc import Iterable
from itertools import islice
from typing import Protocol

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.models.usage import Usage
from agentkit.patterns.about import about_of
from agentkit.run.budget import Spending
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pauses
from agentkit.run.recipe import FLOW, Recipe
from agentkit.views import cards
from agentkit.views.bylines import is_logged
from agentkit.views.context import ContextBars, ContextUsage
from agentkit.views.flow_graph import flow_graph, is_node
from agentkit.views.flowcharts import StepsTaken, chart_keys, flowchart
from agentkit.views.graphs import Picture
from agentkit.views.markup import escape, muted
from agentkit.views.meter import meter
from agentkit.views.offline import Branch, offline_page
from agentkit.views.pairs import Side
from agentkit.views.plan_graph import plan_graph
from agentkit.views.source import Code, source

MAX_BARS = 5  # in the pane beside the trace, where the graph needs room too


class ShownRun(Protocol):
    """What the views need from a `Run`."""

    recipe: Recipe
    log: RunLog
    spending: Spending

    @property
    def usage(self) -> Usage: ...

    @property
    def status(self) -> str: ...

    @property
    def pending(self) -> list[Event]: ...

    def code(self, seq: int | None = None) -> Code: ...


def code_at(events: list[Event], pauses: Pauses, recipe: Recipe) -> Code:
    """Return the pattern's source, as it was paused at the last of these events."""
    if not events or events[-1].place not in pauses.at:
        return source(recipe.pattern)
    pause = pauses.at[events[-1].place]
    # Branches take turns, so skip other branches' events to find which variables have changed.
    for event in islice(reversed(events), 1, None):
        if events[-1].is_within(event.scope):
            before = pauses.at.get(event.place)
            return Code(pause, before.variables if before else {})
    return Code(pause, {})


class Pictures:
    """A run's graphs. Events are added one by one, so a long export never rereads them all."""

    def __init__(self, recipe: Recipe, events: Iterable[Event] = ()) -> None:
        self._recipe = recipe
        self._steps = StepsTaken()
        self._latest: dict[object, Event] = {}  # the graphs need only the latest of each type
        self._first_outputs: dict[object, Event] = {}  # a flow lists variables in this order
        self._requests: dict[int, Event] = {}  # for each reply, the first event that came from it
        self._usages: dict[int, ContextUsage] = {}
        for event in events:
            self.add(event)

    @classmethod
    def of(cls, run: ShownRun) -> "Pictures":
        return cls(run.recipe, run.log.events + run.pending)

    def add(self, event: Event) -> None:
        key = (event.node, event.status) if is_node(event) else (event.kind, *chart_keys(event))
        self._latest.pop(key, None)  # so that the dict stays in the order of the events
        self._latest[key] = event
        if is_node(event):
            self._first_outputs.setdefault(key, event)
        self._steps.add(event)
        if event.reply and not is_logged(event):  # a log does not hold the whole request
            self._requests.setdefault(id(event.reply), event)

    def context(self, limit: int | None = None) -> ContextBars:
        latest = list(islice(reversed(self._requests.values()), limit))[::-1]
        for event in latest:
            if event.reply and event.seq not in self._usages:
                self._usages[event.seq] = ContextUsage.of(event.seq, event.reply)
        return ContextBars(self._usages[event.seq] for event in latest)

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


def trace(run: ShownRun, tail: str = "", extra: cards.Extra | None = None) -> str:
    history = run.recipe.history
    return cards.trace(run.recipe.task, list(run.log.events), run.status, tail, extra, history)


def side(run: ShownRun, name: str) -> Side:
    return Side(name, run.recipe.task, list(run.log.events), run.status, meter(run.usage))


def as_one_file(run: ShownRun) -> str:
    """Return an HTML page that holds a frame for each event, and steps through them."""
    return offline_page(run.recipe.task[:80], as_branch(run))


def as_branch(run: ShownRun) -> Branch:
    """Draw the trace, and a frame for each event, for the offline player."""
    entries = list(run.log.entries)
    usage = Usage(prices=run.spending.prices)
    pictures = Pictures(run.recipe)

    def frame(seq: int) -> dict[str, str]:
        code = run.code(seq)
        shown = {"code": code.listing(), "variables": code.variables()}
        return shown | {"pictures": pictures.html(), "meter": escape(meter(usage))}

    frames = [frame(0)]
    for entry in entries:
        usage.add([entry])
        if entry.seq:
            pictures.add(entry)
            frames.append(frame(entry.seq))
    events = [entry for entry in entries if entry.seq]
    shown = cards.trace(run.recipe.task, events, run.status, history=run.recipe.history)
    return Branch(shown, frames)
