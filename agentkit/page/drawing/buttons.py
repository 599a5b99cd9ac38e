"""The row of buttons: those that can act now, or for a student who follows, the way to a copy."""

from collections.abc import Callable

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing import poll_panel
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.visit import Visit
from agentkit.player import Player, moments, panes
from agentkit.views.advice import for_here
from agentkit.views.markup import alert, muted


def add(screen: Screen) -> None:
    def button(
        label: str, action: Callable[..., None], can_act: Callable[[Visit], object], **more: str
    ) -> None:
        """One that cannot act is not seen, but keeps its place: no other slides under a finger."""

        def draw(visit: Visit) -> Json:
            is_own = not visit.is_following
            return {"visible": is_own, "interactive": is_own and bool(can_act(visit))}

        screen.button(label, action, draw=draw, elem_id=action.__name__, **more)

    def in_class(label: str, action: Callable[..., None], when: Callable[[Visit], object]) -> None:
        screen.button(label, action, draw=lambda visit: {"visible": bool(when(visit))})

    screen.allow(Player.pause)  # for programs; the button is one with Play
    with gr.Row(elem_id="transport"):
        button("Step", step, _can_step, variant="primary")
        screen.button("Play", play_or_pause, draw=_play_or_pause, elem_id="play")
        button("To the end", finish, _can_step)
        button("Back", back, lambda visit: visit.player and visit.player.run.events)
        button("Reset", Visit.reset, lambda visit: visit.player)
        button("You be the model", be_the_model, _can_be_the_model)
        screen.button("Ask the class", poll_panel.ask_the_class, draw=_asking, elem_id="ask")
        button("Stop", Player.stop, lambda visit: visit.player and visit.player.presses.is_busy)
        in_class("Take my own copy", take_a_copy, lambda visit: visit.is_following and visit.shown)
        in_class("Work on my own", work_alone, lambda visit: visit.is_following)
        in_class(
            "Follow the teacher", follow, lambda visit: visit.student and not visit.is_following
        )
        screen.button("I am stuck", raise_or_lower_hand, draw=_hand)
        screen.dropdown("Showing", Visit.switch_to, _runs, container=False, elem_id="showing")


def step(visit: Visit) -> None:
    _go_on(visit, Player.step)


def play(visit: Visit) -> None:
    _go_on(visit, Player.play)


def play_or_pause(visit: Visit) -> None:
    if visit.player and visit.player.is_playing:
        return visit.player.pause()
    play(visit)


def finish(visit: Visit) -> None:
    _go_on(visit, Player.finish)


def back(visit: Visit) -> None:
    visit.inspected = (0, 0)
    if visit.player:
        visit.player.back()


def be_the_model(visit: Visit) -> None:
    _go_on(visit, Player.be_the_model)


def _go_on(visit: Visit, move: Callable[[Player], None]) -> None:
    """While the class votes, the first press shows the tally, and the next one what happens."""
    visit.close_forms()
    if not (visit.classroom and visit.is_teacher and visit.classroom.polls.close()):
        move(visit.start_if_needed())


def take_a_copy(visit: Visit) -> None:
    """As it stands, or at the event that the student has opened."""
    if not (visit.is_following and (lesson := visit.shown)):
        if visit.player:  # the second half of a double click
            return
        raise ValueError(gettext("Your teacher has no run to copy yet."))
    side, seq = visit.inspected
    copy = open_saved_run(lesson.run_list.on_side(side).to_saved(), visit.preferences)
    seq = min(seq, len(copy.events)) or len(copy.events)
    visit.open(copy.rewind(seq), "My copy", seq)


def work_alone(visit: Visit) -> None:
    visit.work_alone()


def follow(visit: Visit) -> None:
    if visit.player:
        visit.player.pause()
    visit.work_alone(False)
    visit.close_forms()


def raise_or_lower_hand(visit: Visit) -> None:
    if visit.student:
        visit.student.is_stuck = not visit.student.is_stuck


def activity(visit: Visit) -> str:
    problem = alert(for_here(visit.problem))
    if visit.is_following:
        return problem or muted(gettext("You are following your teacher's run."))
    words = problem or (panes.activity(visit.player) if visit.player else "")
    if student := visit.student:
        if (ahead := student.model_queue.ahead_of(student)) is not None:
            wait = gettext("Waiting for your turn at the model. Calls ahead: {count}.", count=ahead)
            words += f'<b role="status">{wait}</b> '
        words += muted(
            gettext("Live calls left: {count}", count=student.model_queue.calls_left(student))
        )
        words += " · " + muted(gettext("Your teacher can see this run."))
    return words


def _can_step(visit: Visit) -> bool:
    return visit.has_a_new_task or bool(visit.player and moments.can_step(visit.player))


def _can_be_the_model(visit: Visit) -> bool:
    return visit.has_a_new_task or bool(visit.player and moments.can_be_the_model(visit.player))


def _play_or_pause(visit: Visit) -> Json:
    if visit.is_following:
        return {"visible": False}
    is_playing = bool(visit.player and visit.player.is_playing)
    label = gettext("Pause") if is_playing else gettext("Play")
    return {"visible": True, "value": label, "interactive": is_playing or _can_step(visit)}


def _asking(visit: Visit) -> Json:
    if not (visit.classroom and visit.is_teacher):
        return {"visible": False}
    is_a_call = bool(visit.player and visit.player.run_list.questions)
    is_voting = (poll := visit.classroom.polls.shown) and poll.is_open
    label = gettext("Take a vote") if is_a_call else gettext("Ask the class")
    return {"value": label, "interactive": not is_voting and (is_a_call or _can_step(visit))}


def _hand(visit: Visit) -> Json:
    is_stuck = visit.student and visit.student.is_stuck
    return {"visible": bool(visit.student)} | (
        {"value": gettext("I am fine now")} if is_stuck else {}
    )


def _runs(visit: Visit) -> Json:
    player = visit.workspace.player
    if visit.is_following or not player or (visit.player and len(player.run_list.kept) < 2):
        return {"visible": False, "value": None}
    if not visit.player:
        aside = (gettext("Earlier runs: {count}", count=len(player.run_list.kept)), -1)
        return {"visible": True, "choices": [aside, *panes.run_names(player)], "value": -1}
    return {
        "visible": True,
        "choices": panes.run_names(player),
        "value": player.run_list.main.number,
    }
