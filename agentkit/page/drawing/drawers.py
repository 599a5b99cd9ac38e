"""The drawers, of which one is open on the stage: the code, the graph, or a form for the run."""

from contextlib import AbstractContextManager

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing import (
    class_drawer,
    compare_drawer,
    follow_up_drawer,
    memory_drawer,
    settings_drawer,
    what_if_drawer,
)
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.loading import MAX_UPLOAD_BYTES, TOO_BIG, open_upload
from agentkit.page.state.visit import LATEST_EVENT, Visit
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
WHILE_FOLLOWING = ("code", "graph", "inside", "keep")
WHILE_WATCHING = ("graph", "inside", "what-if", "keep", "settings", "class")
MAX_FILE_NAME_CHARS = 100


def add_tabs(screen: Screen) -> None:
    tabs = gr.Radio([], container=False, interactive=True, elem_id="drawers")
    screen.show(tabs, _tabs)
    screen.on(tabs.input, open_drawer, tabs)


def add(screen: Screen, visits: Visits) -> None:
    def drawer(name: str) -> AbstractContextManager[None]:
        column = gr.Column(elem_id=name, elem_classes="ak-drawer", visible=False)
        return screen.visible_when(lambda visit: visit.drawer == name, column)

    screen.allow(inspect)
    with drawer("code"):
        screen.shared_html("source", _code)
        screen.shared_html("variables", _variables)
    with drawer("graph"):
        screen.shared_html("pictures", _pictures)
    with drawer("inside"):
        screen.shared_html("exchange", _inside)
    with drawer("what-if"):
        what_if_drawer.add(screen)
    with drawer("compare"):
        compare_drawer.add(screen)
    with drawer("chat"):
        follow_up_drawer.add(screen)
    with drawer("memory"):
        memory_drawer.add(screen)
    with drawer("keep"):
        _add_keep(screen)
    with drawer("settings"):
        settings_drawer.add(screen, visits)
    if visits.classroom:
        with drawer("class"):
            class_drawer.add(screen, visits, visits.classroom)


def open_drawer(visit: Visit, name: str) -> None:
    if name in _drawers_of(visit):
        visit.drawer = name
        visit.inspected = LATEST_EVENT


def inspect(visit: Visit, side: int, seq: int) -> None:
    """Open a card's event in the Inside drawer."""
    visit.inspected = (max(side, 0), max(seq, 0))
    visit.drawer = "inside"


def load(visit: Visit, name: str, in_base64: str | None) -> None:
    """Open an uploaded run. The browser sends None in place of a file that is too large."""
    if in_base64 is None or len(in_base64) * 3 // 4 > MAX_UPLOAD_BYTES + 2:  # 2 for the padding
        raise ValueError(TOO_BIG)
    name = name[:MAX_FILE_NAME_CHARS]
    visit.open(open_upload(name, in_base64, visit.preferences), Phrase("Loaded"), detail=name)


def _add_keep(screen: Screen) -> None:
    def can_remove(visit: Visit) -> bool:
        return bool(visit.player) and not (visit.is_following or visit.is_watching)

    def remove_run(visit: Visit) -> None:
        if can_remove(visit):
            visit.workspace.remove_shown_run()

    with screen.visible_when(lambda visit: visit.shown, gr.Column()):
        screen.button(Phrase("Download the run"), "ak.download('run.json')")
        screen.hint(Phrase("To load again here, or in a notebook with Run.load."))
        screen.button(Phrase("Export as one HTML file"), "ak.download('run.html')")
        screen.hint(Phrase("It steps with no server and no network: for slides and homework."))
    with screen.visible_when(lambda visit: not visit.classroom, gr.Column()):
        screen.hint(
            Phrase("Runs with live replies are also saved in the folder runs, in the data folder.")
        )
    screen.allow(load)
    chooser = f'<input type="file" accept=".json" data-max-bytes="{MAX_UPLOAD_BYTES}">'
    screen.html("load", lambda visit: f"<label><b>{gettext('Load a run')}</b>{chooser}</label>")
    with screen.visible_when(can_remove, gr.Column()):
        screen.confirm_button(Phrase("Remove this run"), remove_run)


def _drawers_of(visit: Visit) -> list[str]:
    if visit.is_following:
        return list(WHILE_FOLLOWING)
    names = WHILE_WATCHING if visit.is_watching else DRAWERS
    return [name for name in names if name != "class" or visit.is_teacher]


def _tabs(visit: Visit) -> Json:
    choices = [(translate(DRAWERS[name]), name) for name in _drawers_of(visit)]
    return {"choices": choices, "value": visit.drawer or None}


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
