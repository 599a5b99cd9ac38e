"""What the panels that ask a person have in common."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import gradio as gr

from agentkit.core import Json
from agentkit.page.drawing.screen import Draw, Screen
from agentkit.page.state.visit import Visit
from agentkit.player.run_list import RunList
from agentkit.run import Run


def asking(visit: Visit) -> Run | None:
    """None while the teacher's class votes, so that its tally comes before the decision."""
    is_voting = (
        visit.classroom and visit.is_teacher and (p := visit.classroom.polls.shown) and p.is_open
    )
    player = None if visit.is_following or is_voting else visit.player
    return player.run_list.asking if player else None


def panel(
    screen: Screen, id: str, is_needed: Callable[[Run], object]
) -> AbstractContextManager[None]:
    column = gr.Column(visible=False, elem_id=id, elem_classes="ak-question")
    return screen.visible_when(lambda visit: (run := asking(visit)) and is_needed(run), column)


def with_run_list(draw: Callable[[Visit, RunList], Json]) -> Draw:
    return lambda visit: draw(visit, visit.player.run_list) if visit.player else {}


def with_asking_run(draw: Callable[[Visit, Run], Json]) -> Draw:
    return lambda visit: draw(visit, visit.player.run_list.asking) if visit.player else {}
