"""The row of buttons. A student who follows the teacher sees only the ways to work alone."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing import poll_panel
from agentkit.page.drawing.screen import Action, Condition, Screen
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.visit import LATEST_EVENT, Visit
from agentkit.player import Player, availability, panes

NO_RUN = -1  # the choice in the list of runs while they are all set aside


def add(screen: Screen) -> None:
    def class_button(label: Phrase, action: Action, is_visible: Condition) -> None:
        screen.button(label, action, draw=lambda visit: {"visible": bool(is_visible(visit))})

    with gr.Row(elem_id="transport"):
        add_playback(screen)
        add_run_button(screen, Phrase("You be the model"), be_the_model, _can_be_the_model)
        screen.button(
            Phrase("Ask the class"), poll_panel.ask_the_class, draw=_ask_button, elem_id="ask"
        )
        add_run_button(screen, Phrase("Stop"), stop, _is_busy)
        class_button(Phrase("Take my own copy"), take_a_copy, _can_copy)
        class_button(Phrase("Work on my own"), work_alone, lambda visit: visit.is_following)
        class_button(Phrase("Follow the teacher"), follow, _can_follow)
        class_button(Phrase("I am stuck"), raise_hand, _can_raise_hand)
        class_button(Phrase("I am fine now"), lower_hand, _has_raised_hand)
        screen.dropdown(
            Phrase("Showing"), Visit.switch_to, _run_choices, container=False, elem_id="showing"
        )


def add_playback(screen: Screen) -> None:
    add_run_button(screen, Phrase("Step"), step, _can_step, about=_shows_tally, variant="primary")
    screen.button(Phrase("Play"), play_or_pause, draw=_play_button, elem_id="play")
    add_run_button(screen, Phrase("To the end"), finish, _can_step, about=_shows_tally)
    add_run_button(
        screen, Phrase("Back"), back, lambda visit: visit.player and visit.player.run.events
    )
    add_run_button(screen, Phrase("Reset"), Visit.reset, lambda visit: visit.player)


def add_run_button(
    screen: Screen, label: Phrase, action: Action, can_act: Condition, **options: Any
) -> None:
    """Add a button that is dimmed while it cannot act, so that the others do not move."""

    def draw(visit: Visit) -> Json:
        is_own_run = not visit.is_following
        return {"visible": is_own_run, "interactive": is_own_run and bool(can_act(visit))}

    screen.button(label, action, draw=draw, elem_id=action.__name__, **options)


# What the buttons do


def step(visit: Visit) -> None:
    _go_forward(visit, Player.step)


def play(visit: Visit) -> None:
    """Play the task in the box, as the Enter key asks."""
    visit.task_box.stop_postponing()
    _go_forward(visit, Player.play)


def play_or_pause(visit: Visit) -> None:
    if visit.player and visit.player.is_playing:
        visit.player.pause()
    else:
        _go_forward(visit, Player.play)


def finish(visit: Visit) -> None:
    _go_forward(visit, Player.finish)


def be_the_model(visit: Visit) -> None:
    _go_forward(visit, Player.be_the_model)


def _go_forward(visit: Visit, move: Callable[[Player], None]) -> None:
    """Move the player. During a vote, the teacher's first press only shows the tally."""
    visit.close_forms()
    if visit.classroom and _shows_tally(visit):
        visit.classroom.polls.close()
    else:
        move(visit.start_if_needed())


def _shows_tally(visit: Visit) -> bool:
    return bool(visit.classroom and visit.is_teacher and visit.classroom.polls.is_voting)


def back(visit: Visit) -> None:
    if visit.is_browsing:
        visit.browsing.is_untouched = False
    visit.inspected = LATEST_EVENT
    if visit.player:
        visit.player.back()


def stop(visit: Visit) -> None:
    if visit.player:
        visit.player.stop()


def take_a_copy(visit: Visit) -> None:
    """Copy the teacher's run as it stands, or up to the event that the student has opened."""
    lesson = visit.shown
    if not (visit.is_following and lesson):
        if not visit.player:
            visit.warn(Phrase("Your teacher has no run to copy yet."), lambda: not visit.shown)
        return
    side, seq = visit.inspected
    copy = open_saved_run(lesson.run_list.on_side(side).to_saved(), visit.preferences)
    if not 0 < seq <= len(copy.events):
        seq = len(copy.events)
    visit.open(copy.rewind(seq), Phrase("My copy"), seq)


def work_alone(visit: Visit) -> None:
    visit.set_following(False)


def follow(visit: Visit) -> None:
    if visit.player:
        visit.player.pause()
    visit.set_following(True)
    visit.close_forms()


def raise_hand(visit: Visit) -> None:
    if visit.student:
        visit.student.is_stuck = True


def lower_hand(visit: Visit) -> None:
    if visit.student:
        visit.student.is_stuck = False


# How the buttons look


def _can_step(visit: Visit) -> bool:
    if visit.is_browsing and visit.browsing.is_untouched:
        return True
    return visit.has_a_new_task or bool(visit.player and availability.can_step(visit.player))


def _can_be_the_model(visit: Visit) -> bool:
    return visit.has_a_new_task or bool(
        visit.player and availability.can_be_the_model(visit.player)
    )


def _is_busy(visit: Visit) -> bool:
    return bool(visit.player and visit.player.presses.is_busy)


def _can_copy(visit: Visit) -> bool:
    return visit.is_following and visit.shown is not None


def _can_follow(visit: Visit) -> bool:
    return visit.student is not None and not visit.is_following


def _has_raised_hand(visit: Visit) -> bool:
    return visit.student is not None and visit.student.is_stuck


def _can_raise_hand(visit: Visit) -> bool:
    return visit.student is not None and not visit.student.is_stuck


def _play_button(visit: Visit) -> Json:
    if visit.is_following:
        return {"visible": False}
    is_playing = bool(visit.player and visit.player.is_playing)
    label = gettext("Pause") if is_playing else gettext("Play")
    return {"visible": True, "value": label, "interactive": is_playing or _can_step(visit)}


def _ask_button(visit: Visit) -> Json:
    if not (visit.classroom and visit.is_teacher):
        return {"visible": False}
    needs_approval = bool(visit.player and visit.player.run_list.questions)
    label = gettext("Take a vote") if needs_approval else gettext("Ask the class")
    can_ask = not visit.classroom.polls.is_voting and (needs_approval or _can_step(visit))
    return {"value": label, "interactive": can_ask}


def _run_choices(visit: Visit) -> Json:
    """List the runs, if there is another one to switch to."""
    player = visit.workspace.player
    if visit.is_following or not player:
        return {"visible": False, "value": None}
    names = panes.run_names(player)
    if visit.workspace.is_blank:
        heading = (gettext("Earlier runs: {count}", count=len(names)), NO_RUN)
        return {"visible": True, "choices": [heading, *names], "value": NO_RUN}
    if len(names) < 2:
        return {"visible": False, "value": None}
    return {"visible": True, "choices": names, "value": player.run_list.main.number}
