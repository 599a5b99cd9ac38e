"""A run's views. They only read it, and most can show it as it stood after an earlier event."""

from typing import Protocol

from agentkit.core import Event
from agentkit.host.language import say
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pause, Pauses
from agentkit.run.recipe import FLOW, Recipe
from agentkit.views import cards
from agentkit.views.flow_graph import flow_graph, is_node
from agentkit.views.flowcharts import flowchart, signs
from agentkit.views.graphs import Picture
from agentkit.views.markup import escape, muted
from agentkit.views.meter import Meter, cost
from agentkit.views.offline import offline_page
from agentkit.views.pairs import Side
from agentkit.views.plan_graph import plan_graph
from agentkit.views.source import Code, source


class Viewable(Protocol):
    recipe: Recipe
    log: RunLog

    @property
    def pauses(self) -> Pauses: ...

    @property
    def status(self) -> str: ...


def trace(run: Viewable, tail: str = "", extra: cards.Extra | None = None) -> str:
    history = run.recipe.history
    return cards.trace(run.recipe.task, list(run.log.events), run.status, tail, extra, history)


def side(run: Viewable, name: str) -> Side:
    return Side(name, run.recipe.task, list(run.log.events), run.status, cost(run.log))


def chart(recipe: Recipe, events: list[Event]) -> Picture:
    if recipe.pattern_name.startswith(FLOW):
        return flow_graph(recipe.options["flow"], events)
    return flowchart(recipe.pattern_name, events)


def pictures(recipe: Recipe, events: list[Event]) -> str:
    shown = {say("The plan"): plan_graph(events), say("The pattern"): chart(recipe, events)}
    return "".join(
        f"<div>{muted(name)}{picture._repr_html_()}</div>"
        for name, picture in shown.items()
        if picture
    )


def code(run: Viewable, seq: int) -> Code:
    pause: Pause | None = run.pauses.at.get(run.log.events[seq - 1].place) if seq else None
    return Code(pause) if pause else source(run.recipe.pattern)


def as_one_file(run: Viewable) -> str:
    entries, meter, drawn = list(run.log.entries), Meter(), _Latest()

    def frame(seq: int) -> dict[str, str]:
        return {
            "code": code(run, seq)._repr_html_(),
            "pictures": pictures(run.recipe, drawn.events),
            "meter": escape(meter),
        }

    frames = [frame(0)]
    for entry in entries:
        meter.add([entry])
        if entry.seq:
            drawn.add(entry)
            frames.append(frame(entry.seq))
    events = [entry for entry in entries if entry.seq]
    shown = cards.trace(run.recipe.task, events, run.status, history=run.recipe.history)
    return offline_page(run.recipe.task[:80], shown, frames)


class _Latest:
    """Of each sort of event the latest. They give the same pictures as all do, and are few."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[Event, Event]] = {}

    def add(self, event: Event) -> None:
        sort = (event.node, event.status) if is_node(event) else (event.kind, *signs(event))
        first, _ = self._kept.get(sort, (event, event))  # a flow lists variables as they first came
        self._kept[sort] = (first, event)

    @property
    def events(self) -> list[Event]:
        return sorted({e for pair in self._kept.values() for e in pair}, key=lambda e: e.seq)
