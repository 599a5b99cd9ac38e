"""What the panels and forms share. A panel takes the stage when a run needs a person."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Draw, Screen
from agentkit.page.state.visit import Visit
from agentkit.player import panes
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.views.markup import escape, muted


def asking_run(visit: Visit) -> Run | None:
    """Return the run whose questions this visitor may answer now."""
    if visit.is_following or not visit.player:
        return None
    if visit.classroom and visit.is_teacher and visit.classroom.polls.is_voting:
        return None  # the class's tally comes before the teacher's decision
    return visit.player.run_list.asking


def run_on_show(visit: Visit) -> object:
    """Identify the run that a button such as Fork acts on."""
    return visit.shown.run_list.main.key if visit.shown else None


def name_of_run_on_show(visit: Visit) -> str:
    """Say which run a form acts on, when two are side by side."""
    player = visit.shown
    if not (player and player.run_list.beside):
        return ""
    name = panes.name_of(player, player.run_list.main)
    return muted(gettext("This acts on run {name}", name=name))


def _name_of_asking_run(visit: Visit) -> str:
    player = visit.player
    if not (player and player.run_list.beside):
        return ""
    name = panes.name_of(player, player.run_list.listed_asking)
    return f"<b>{escape(gettext('This acts on run {name}', name=name))}</b>"


@contextmanager
def panel(screen: Screen, id: str, is_needed: Callable[[Run], object]) -> Iterator[None]:
    """Fill a panel that is visible while the asking run needs it."""

    def is_visible(visit: Visit) -> bool:
        run = asking_run(visit)
        return run is not None and bool(is_needed(run))

    column = gr.Column(visible=False, elem_id=id, elem_classes="ak-question")
    with screen.visible_when(is_visible, column):
        screen.html(f"{id}-of", _name_of_asking_run)
        yield


def with_run_list(draw: Callable[[Visit, RunList], Json]) -> Draw:
    """Pass a drawing function the visit's run list too."""
    return lambda visit: draw(visit, visit.player.run_list) if visit.player else {}


def with_asking_run(draw: Callable[[Visit, Run], Json]) -> Draw:
    """Pass a drawing function the run that is asking too."""
    return lambda visit: draw(visit, visit.player.run_list.asking) if visit.player else {}
