"""The row of buttons: the transport, or for a student who follows, the way to a copy."""

from collections.abc import Callable

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page.keeping import opened
from agentkit.page.screen import Draw, Screen
from agentkit.page.visit import Visit
from agentkit.player import Player, panes
from agentkit.views.markup import alert, muted


def add(screen: Screen) -> None:
    def button(label: str, action: Callable[..., None], draw: Draw = _own, **more: str) -> None:
        screen.button(label, action, draw=draw, elem_id=action.__name__, **more)

    with gr.Row(elem_id="transport"):
        button("Step", step, variant="primary")
        button("Play", play, lambda visit: _own(visit) | _lit_while_playing(visit))
        button("Pause", Player.pause)
        button("Back", back)
        button("To the end", finish)
        button("Stop", Player.stop)
        button("Reset", Visit.reset)
        button("You be the model", be_the_model)
        screen.textbox("breakpoint", "Stop at", _breakpoint, container=False, max_lines=1)
        button("Take my own copy", take_a_copy, _while_following, variant="primary")
        button("Work on my own", work_alone, lambda visit: {"visible": visit.is_following})
        button("Follow the teacher", follow, _while_alone)
        screen.dropdown("Showing", Player.switch_to, _runs, container=False, elem_id="showing")
        screen.html("meter", lambda visit: panes.cost(player) if (player := visit.shown) else "")


def step(visit: Visit) -> None:
    visit.begun().step()


def play(visit: Visit) -> None:
    visit.begun().play()


def finish(visit: Visit) -> None:
    visit.begun().finish()


def back(visit: Visit) -> None:
    visit.inspected = (0, 0)
    if visit.player:
        visit.player.back()


def be_the_model(visit: Visit) -> None:
    visit.begun().be_the_model()


def take_a_copy(visit: Visit) -> None:
    """As it stands, or at the event that the student has opened."""
    if not (visit.is_following and (lesson := visit.shown)):
        raise ValueError(say("Your teacher has no run to copy yet."))
    side, seq = visit.inspected
    run = lesson.shelf.on_side(side)
    copy = opened(run.to_saved(), visit.preferences)
    visit.take_up(copy.rewind(min(seq, len(copy.events)) or len(copy.events)), "My copy")


def work_alone(visit: Visit) -> None:
    visit.is_following, visit.inspected = False, (0, 0)


def follow(visit: Visit) -> None:
    if visit.player:
        visit.player.pause()
    visit.is_following, visit.inspected = bool(visit.seat), (0, 0)
    visit.drawer = visit.drawer if visit.drawer in ("inside", "keep") else "code"


def activity(visit: Visit) -> str:
    if visit.is_following:
        return alert(visit.problem) or muted(say("You are following your teacher's run."))
    words = alert(say(visit.problem)) or (panes.activity(visit.player) if visit.player else "")
    if seat := visit.seat:
        if (ahead := seat.turns.ahead_of(seat)) is not None:
            wait = say("Waiting for your turn at the model. Calls ahead: {count}.", count=ahead)
            words += f'<b role="status">{wait}</b> '
        words += muted(say("Live calls left: {count}", count=seat.turns.calls_left(seat)))
    return words


def _own(visit: Visit) -> Json:
    return {"visible": not visit.is_following}


def _breakpoint(visit: Visit) -> Json:
    return _own(visit) | {"placeholder": say("Stop at: tool:NAME, error, or text")}


def _lit_while_playing(visit: Visit) -> Json:
    is_playing = visit.player and visit.player.is_playing
    return {"variant": "primary" if is_playing else "secondary"}


def _while_following(visit: Visit) -> Json:
    return {"visible": visit.is_following, "interactive": bool(visit.shown)}


def _while_alone(visit: Visit) -> Json:
    return {"visible": bool(visit.seat) and not visit.is_following}


def _runs(visit: Visit) -> Json:
    player = visit.player
    if visit.is_following or not player or len(player.shelf.kept) < 2:
        return {"visible": False}
    main = player.shelf.kept.index(player.shelf.main)
    return {"visible": True, "choices": panes.run_names(player), "value": main}
