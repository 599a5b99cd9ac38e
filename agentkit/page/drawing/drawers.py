"""What can be on the stage: the code, the graph, or one of the things to do with a run."""

from contextlib import AbstractContextManager

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing import class_drawer, memory_drawer, more_runs, settings_drawer
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.loading import MAX_UPLOAD_BYTES, TOO_BIG, open_upload
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes
from agentkit.views.inside import inside
from agentkit.views.markup import muted

DRAWERS = {
    "code": "Code",
    "graph": "Graph",
    "inside": "Inside",
    "what-if": "What if",
    "compare": "Compare",
    "chat": "Follow up",
    "memory": "Memory",
    "keep": "Keep",
    "settings": "Settings",
    "class": "Class",
}
READ_ONLY = ("code", "graph", "inside", "keep")


def add_tabs(screen: Screen) -> None:
    tabs = gr.Radio([], container=False, interactive=True, elem_id="drawers")
    screen.on(screen.show(tabs, _tabs).input, open_drawer, tabs)


def add(screen: Screen, visits: Visits) -> None:
    def drawer(name: str) -> AbstractContextManager[None]:
        column = gr.Column(elem_id=name, elem_classes="ak-drawer", visible=False)
        return screen.visible_when(lambda visit: visit.drawer == name, column)

    screen.allow(inspect)
    with drawer("code"):
        screen.shared_html("source", _code)
        screen.shared_html(
            "variables", lambda v: panes.paused_at(p).variables() if (p := v.shown) else ""
        )
    with drawer("graph"):
        screen.shared_html("pictures", _pictures)
    with drawer("inside"):
        screen.shared_html("exchange", _inside)
    with drawer("what-if"):
        more_runs.add_what_if(screen)
    with drawer("compare"):
        more_runs.add_compare(screen)
    with drawer("chat"):
        more_runs.add_follow_up(screen)
        screen.html("tree", lambda visit: panes.tree(visit.player) if visit.player else "")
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
        visit.drawer, visit.inspected = name, (0, 0)


def inspect(visit: Visit, side: int, seq: int) -> None:
    visit.inspected, visit.drawer = (max(side, 0), max(seq, 0)), "inside"


def load(visit: Visit, name: str, in_base64: str | None) -> None:
    if in_base64 is None or len(in_base64) * 3 // 4 > MAX_UPLOAD_BYTES + 2:
        raise ValueError(TOO_BIG)
    visit.open(open_upload(name[:100], in_base64, visit.preferences), "Loaded", detail=name[:100])


def _add_keep(screen: Screen) -> None:
    def remove_run(visit: Visit) -> None:
        if can_remove(visit):
            visit.workspace.remove_shown_run()

    def can_remove(visit: Visit) -> bool:
        return bool(visit.player) and not (visit.is_following or visit.is_watching)

    with screen.visible_when(lambda visit: visit.shown, gr.Column()):
        screen.button("Download the run", "ak.download('run.json')")
        screen.hint("To load again here, or in a notebook with Run.load.")
        screen.button("Export as one HTML file", "ak.download('run.html')")
        screen.hint("It steps with no server and no network: for slides and homework.")
    with screen.visible_when(lambda visit: not visit.classroom, gr.Column()):
        screen.hint("Runs with live replies are also saved in the folder runs, in the data folder.")
    screen.allow(load)
    chooser = f'<input type="file" accept=".json" data-most-bytes="{MAX_UPLOAD_BYTES}">'
    screen.html("load", lambda visit: f"<label><b>{gettext('Load a run')}</b>{chooser}</label>")
    with screen.visible_when(can_remove, gr.Column()):
        screen.confirm_button("Remove this run", remove_run)


def _drawers_of(visit: Visit) -> list[str]:
    if visit.is_following:
        return list(READ_ONLY)
    if visit.is_watching:
        return ["graph", "inside", "what-if", "keep", "settings", *["class"] * visit.is_teacher]
    return [name for name in DRAWERS if name != "class" or visit.is_teacher]


def _tabs(visit: Visit) -> Json:
    choices = [(gettext(DRAWERS[name]), name) for name in _drawers_of(visit)]
    return {"choices": choices, "value": visit.drawer or None}


def _code(visit: Visit) -> str:
    if player := visit.shown:
        return panes.paused_at(player).listing()
    return "" if visit.is_following else visit.entry.code()


def _pictures(visit: Visit) -> str:
    if player := visit.shown:
        return panes.pictures(player)
    return "" if visit.is_following else visit.entry.chart()


def _inside(visit: Visit) -> str:
    side, seq = visit.inspected
    if visit.classroom and visit.is_following and not seq:
        side, seq = visit.classroom.inspected
    run = player.run_list.on_side(side) if (player := visit.shown) else None
    if not run or not (events := run.events):
        return muted(gettext("Take a step first. Then each card has a button that opens it here."))
    return inside(events[min(seq, len(events)) - 1], events, run.task)
