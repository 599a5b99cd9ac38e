"""The Follow up drawer, which asks a next question after any answer so far."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import Player, forms, panes, recording_check
from agentkit.run import Run
from agentkit.views.markup import muted

NO_ANSWER_YET = Phrase("A follow-up needs an answer to follow. Finish this run first.")


def add(screen: Screen) -> None:
    screen.html("no-answer", lambda visit: "" if _has_answer(visit) else translate(NO_ANSWER_YET))
    with screen.visible_when(_has_answer, gr.Column()):
        after = screen.dropdown(Phrase("After the answer"), pick_parent, _answers)
        box = screen.textbox("follow_up", Phrase("Next question"), _question, max_lines=3)
        screen.html("follow-up-mark", _recorded_mark)
        screen.button(Phrase("Ask"), ask, after, box, variant="primary")
    screen.on(box.submit, ask, after, box)
    screen.html("tree", lambda visit: panes.tree(visit.player) if visit.player else "")


def pick_parent(visit: Visit, number: int) -> None:
    visit.drafts.set("parent", number)


def ask(visit: Visit, after: int | None, task: str) -> None:
    """Ask a question after the answer of the run that has the number `after`."""
    if not visit.player or after is None:
        raise ValueError(NO_ANSWER_YET)
    parent = visit.player.run_list.numbered(after).run
    suggestion = forms.suggested_follow_up(parent)
    is_suggested = bool(suggestion) and task.strip() == suggestion
    is_recorded = forms.follow_up_plays(parent, task) or is_suggested
    visit.player.follow_up(task, after, visit.preferences.model_for(is_recorded))


def _has_answer(visit: Visit) -> bool:
    runs = visit.player.run_list.runs if visit.player else []
    return any(listed.run.answer is not None for listed in runs)


def _answers(visit: Visit) -> Json:
    player = _player_of(visit)
    choices = [
        (f"{panes.name_of(player, listed)} → {answer[:60]}", listed.number)
        for listed in player.run_list.runs
        if (answer := listed.run.answer) is not None
    ]
    main = player.run_list.main
    _, latest_number = choices[-1]
    default = main.number if main.run.status == "done" else latest_number
    return {"choices": choices, "value": visit.drafts.suggest("parent", default).value}


def _question(visit: Visit) -> Json:
    suggestion = forms.suggested_follow_up(_parent(visit))
    newest_run = _player_of(visit).run_list.runs[-1]  # each new run refills the box
    return {"value": visit.drafts.suggest("follow_up", suggestion, newest_run.number)}


def _recorded_mark(visit: Visit) -> str:
    plays = forms.follow_up_plays(_parent(visit), visit.drafts["follow_up"])
    return muted(recording_check.describe_result(plays))


def _parent(visit: Visit) -> Run:
    return _player_of(visit).run_list.numbered(visit.drafts["parent"]).run


def _player_of(visit: Visit) -> Player:
    assert visit.player  # the form is drawn only when there is an answer
    return visit.player
