"""The drawers, of which one is open on the stage: the code, the graph, or a form for the run."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import gradio as gr

from agentkit.core import Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing import (
    class_drawer,
    compare_drawer,
    follow_up_drawer,
    keep_drawer,
    label_drawer,
    memory_drawer,
    menus,
    runs_drawer,
    settings_drawer,
    what_if_drawer,
)
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes
from agentkit.views.inside import inside
from agentkit.views.markup import muted

DRAWERS = {
    "code": Phrase("Code"),
    "graph": Phrase("Graph"),
    "inside": Phrase("Inside"),
    "what-if": Phrase("What if"),
    "compare": Phrase("Compare"),
    "chat": Phrase("Follow up"),
    "memory": Phrase("Memory"),
    "keep": Phrase("Keep"),
    "settings": Phrase("Settings"),
    "class": Phrase("Class"),
}
# These drawers are listed under More, so that a newcomer has only a few tabs to look at.
UNDER_MORE = {
    "compare": Phrase("Put another pattern or run beside this one"),
    "chat": Phrase("Ask a next question"),
    "memory": Phrase("See what the agent remembers about you"),
    "keep": Phrase("Download, export or load a run"),
    "settings": Phrase("Choose the model, tools and limits"),
}
WHILE_FOLLOWING = ("code", "graph", "inside", "keep")
WHILE_WATCHING = ("graph", "inside", "what-if", "keep", "settings", "class")
FOR_A_FILE = {"runs": Phrase("Runs"), "label": Phrase("Label")}  # only `agentkit open` has these


def add_tabs(screen: Screen) -> None:
    screen.allow(open_drawer)
    screen.html("drawers", _tabs)


def add(screen: Screen, visits: Visits) -> None:
    drawer = partial(_drawer, screen)
    screen.allow(inspect)
    with drawer("graph"):
        screen.shared_html("pictures", _pictures)
    with drawer("inside"):
        screen.shared_html("exchange", _inside)
    if visits.opened:  # the page gets no drawer, and so no action, that could run anything
        with drawer("runs"):
            runs_drawer.add(screen)
        with drawer("label"):
            label_drawer.add(screen)
        with drawer("keep"):
            keep_drawer.add_downloads(screen)
        return
    with drawer("code"):
        screen.shared_html("source", _code)
        screen.shared_html("variables", _variables)
    with drawer("what-if"):
        what_if_drawer.add(screen)
    with drawer("compare"):
        compare_drawer.add(screen)
    with drawer("chat"):
        follow_up_drawer.add(screen)
    with drawer("memory"):
        memory_drawer.add(screen)
    with drawer("keep"):
        keep_drawer.add(screen)
    with drawer("settings"):
        settings_drawer.add(screen, visits)
    if visits.classroom:
        with drawer("class"):
            class_drawer.add(screen, visits, visits.classroom)


@contextmanager
def _drawer(screen: Screen, name: str) -> Iterator[None]:
    column = gr.Column(elem_id=name, elem_classes="ak-drawer", visible=False)
    with screen.visible_when(lambda visit: visit.drawer == name, column):
        if name in UNDER_MORE:  # it has no tab to show its name
            screen.html(f"{name}-title", lambda visit: f"<h2>{translate(DRAWERS[name])}</h2>")
        yield


def open_drawer(visit: Visit, name: str) -> None:
    if visit.is_browsing:
        is_second_press = name == visit.drawer and visit.browsing.is_drawer_raised
        visit.browsing.is_drawer_raised = not is_second_press
    if name in _drawers_of(visit):
        visit.open_drawer(name)


def inspect(visit: Visit, side: int, seq: int) -> None:
    """Open a card's event in the Inside drawer."""
    visit.inspected = (max(side, 0), max(seq, 0))
    visit.drawer = "inside"
    if visit.is_browsing:
        visit.browsing.is_drawer_raised = True


def _drawers_of(visit: Visit) -> list[str]:
    if visit.is_following:
        return list(WHILE_FOLLOWING)
    if visit.is_browsing:
        names = ["runs"] if len(visit.browsing.file.runs) > 1 else []
        return [*names, "label", "inside", "graph", "keep"]
    names = list(WHILE_WATCHING if visit.is_watching else DRAWERS)
    return [name for name in names if name != "class" or visit.is_teacher]


def _tabs(visit: Visit) -> str:
    def button(name: str, remark: str = "") -> str:
        label = translate((DRAWERS | FOR_A_FILE)[name])
        return menus.item(open_drawer, name, label, name == visit.drawer, translate(remark))

    names = _drawers_of(visit)
    under_more = {} if visit.is_browsing else UNDER_MORE  # a file has only a few drawers
    tabs = "".join(button(name) for name in names if name not in under_more)
    others = "".join(button(name, under_more[name]) for name in names if name in under_more)
    if others:
        tabs += menus.menu(gettext("More"), others, is_current=visit.drawer in under_more)
    return f'<nav aria-label="{gettext("Drawers")}">{tabs}</nav>'


def _code(visit: Visit) -> str:
    if player := visit.shown:
        return panes.paused_at(player).listing()
    return "" if visit.is_following else visit.entry.code()


def _variables(visit: Visit) -> str:
    player = visit.shown
    return panes.paused_at(player).variables() if player else ""


def _pictures(visit: Visit) -> str:
    if player := visit.shown:
        return panes.pictures(player)
    return "" if visit.is_following else visit.entry.chart()


def _inside(visit: Visit) -> str:
    side, seq = visit.inspected
    if visit.classroom and visit.is_following and not seq:
        side, seq = visit.classroom.inspected  # the event that the teacher has opened
    player = visit.shown
    run = player.run_list.on_side(side) if player else None
    events = run.events if run else []
    if not (run and events):
        return muted(gettext("Take a step first. Then each card has a button that opens it here."))
    event = events[seq - 1] if 0 < seq <= len(events) else events[-1]
    return inside(event, events, run.task)
