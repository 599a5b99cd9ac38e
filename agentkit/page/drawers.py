"""The middle of the page: the code, or in its place one of the things to do with a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page import class_drawer, memory_drawer, more_runs, settings_drawer
from agentkit.page.keeping import MOST_BYTES, TOO_BIG, uploaded
from agentkit.page.screen import Screen
from agentkit.page.visit import Visit
from agentkit.page.visits import Visits
from agentkit.player import panes
from agentkit.views.inside import inside
from agentkit.views.markup import muted

DRAWERS = {
    "code": "Code",
    "inside": "Inside",
    "what-if": "What if",
    "compare": "Compare",
    "chat": "Follow up",
    "memory": "Memory",
    "keep": "Keep",
    "settings": "Settings",
    "class": "Class",
}
READ_ONLY = ("code", "inside", "keep")


def add(screen: Screen, visits: Visits) -> None:
    @contextmanager
    def drawer(name: str) -> Iterator[None]:
        with gr.Column(elem_id=name, elem_classes="ak-drawer", visible=name == "code") as column:
            yield
        screen.show(column, lambda visit: {"visible": visit.drawer == name})

    handles = screen.show(
        gr.Radio([], container=False, interactive=True, elem_id="drawers"), _handles
    )
    screen.on(handles.input, open_drawer, handles)
    screen.allow(inspect)
    with drawer("code"):
        screen.html("source", _if_open("code", _code))
    with drawer("inside"):
        screen.html("exchange", _if_open("inside", _inside))
    with drawer("what-if"):
        more_runs.add_what_if(screen)
    with drawer("compare"):
        more_runs.add_compare(screen)
    with drawer("chat"):
        more_runs.add_follow_up(screen)
        screen.html("tree", _if_open("chat", lambda v: panes.tree(v.player) if v.player else ""))
    with drawer("memory"):
        memory_drawer.add(screen)
    with drawer("keep"):
        _add_keep(screen)
    with drawer("settings"):
        settings_drawer.add(screen, visits)
    if visits.room:
        with drawer("class"):
            class_drawer.add(screen, visits, visits.room)


def open_drawer(visit: Visit, name: str) -> None:
    if name in _drawers_of(visit):
        visit.drawer, visit.inspected = name, (0, 0)


def inspect(visit: Visit, side: int, seq: int) -> None:
    visit.inspected, visit.drawer = (max(side, 0), max(seq, 0)), "inside"


def load(visit: Visit, name: str, in_base64: str | None) -> None:
    if in_base64 is None or len(in_base64) * 3 // 4 > MOST_BYTES + 2:
        raise ValueError(TOO_BIG)
    visit.take_up(uploaded(name[:100], in_base64, visit.preferences), "Loaded")


def _add_keep(screen: Screen) -> None:
    def with_a_run(visit: Visit) -> Json:
        return {"interactive": bool(visit.shown)}

    screen.button("Download the run", "ak.download('json')", draw=with_a_run)
    screen.hint("To load again here, or in a notebook with Run.load.")
    screen.button("Export as one HTML file", "ak.download('html')", draw=with_a_run)
    screen.hint("It steps with no server and no network: for slides and homework.")
    screen.allow(load)
    chooser = f'<input type="file" accept=".json" data-most-bytes="{MOST_BYTES}">'
    screen.html("load", lambda visit: f"<label><b>{say('Load a run')}</b>{chooser}</label>")


def _drawers_of(visit: Visit) -> list[str]:
    if visit.is_following:
        return list(READ_ONLY)
    if visit.is_watching:
        return ["inside", "what-if", "keep", *["class"] * visit.is_teacher]
    return [name for name in DRAWERS if name != "class" or visit.is_teacher]


def _handles(visit: Visit) -> Json:
    choices = [(say(DRAWERS[name]), name) for name in _drawers_of(visit)]
    return {"choices": choices, "value": visit.drawer}


def _if_open(name: str, draw: Callable[[Visit], str]) -> Callable[[Visit], str]:
    """What is out of sight is not sent."""
    return lambda visit: draw(visit) if visit.drawer == name else ""


def _code(visit: Visit) -> str:
    if player := visit.shown:
        return panes.code(player)
    return "" if visit.is_following else visit.entry.code()


def _inside(visit: Visit) -> str:
    side, seq = visit.inspected
    if visit.room and visit.is_following and not seq:
        side, seq = visit.room.inspected
    run = player.shelf.on_side(side) if (player := visit.shown) else None
    if not run or not (events := run.events):
        return muted(say("Take a step first. Then each card has a button that opens it here."))
    return inside(events[min(seq, len(events)) - 1], events, run.task)
