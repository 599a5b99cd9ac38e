"""The Follow up drawer, which asks a next question after the answer of the run on show."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.careful_buttons import discard_button
from agentkit.page.drawing.panels import run_on_show
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import forms, panes, recording_check
from agentkit.player.run_list import ListedRun
from agentkit.views.markup import muted, shorten

NO_ANSWER_YET = Phrase("A follow-up needs an answer to follow. Finish this run first.")
MAX_ANSWER_CHARS = 60


def add(screen: Screen) -> None:
    screen.html("no-answer", lambda visit: "" if _parent(visit) else translate(NO_ANSWER_YET))
    with screen.visible_when(_answered_runs, gr.Column()):
        screen.dropdown(Phrase("After the answer"), pick_parent, _answers)
        box = screen.textbox("follow_up", Phrase("Next question"), _question, max_lines=3)
        screen.html("follow-up-mark", _recorded_mark)
        screen.button(
            Phrase("Ask"), ask, box, draw=_ask_button, about=run_on_show, variant="primary"
        )
        discard_button(screen, "follow_up")
    screen.on(box.submit, ask, box)
    screen.html("tree", lambda visit: panes.tree(visit.player) if visit.player else "")


def pick_parent(visit: Visit, number: int) -> None:
    visit.drafts.set("parent", number)


def ask(visit: Visit, task: str) -> None:
    parent = _parent(visit)
    if not (visit.player and parent):
        raise ValueError(NO_ANSWER_YET)
    model = visit.preferences.model_for(forms.is_recorded_follow_up(parent.run, task))
    visit.player.follow_up(task, parent.number, model)
    visit.drafts.discard("follow_up")


def _answered_runs(visit: Visit) -> list[ListedRun]:
    runs = visit.player.run_list.runs if visit.player else []
    return [listed for listed in runs if listed.run.answer is not None]


def _parent(visit: Visit) -> ListedRun | None:
    """Return the run to follow: the one on show, unless the visitor has chosen another."""
    if not visit.player:
        return None
    chosen = visit.drafts.choice("parent", visit.player.run_list.main.number, run_on_show(visit))
    return next((listed for listed in _answered_runs(visit) if listed.number == chosen), None)


def _answers(visit: Visit) -> Json:
    assert visit.player
    names = {number: name for name, number in panes.run_names(visit.player)}
    choices = []
    for listed in _answered_runs(visit):
        answer = shorten(listed.run.answer or "", MAX_ANSWER_CHARS)
        choices.append((f"{names[listed.number]} → {answer}", listed.number))
    parent = _parent(visit)
    return {"choices": choices, "value": parent.number if parent else None}


def _question(visit: Visit) -> Json:
    parent = _parent(visit)
    suggestion = forms.suggested_follow_up(parent.run) if parent else ""
    draft = visit.drafts.suggest("follow_up", suggestion)
    return {"value": draft, "placeholder": gettext("Type a question about that answer")}


def _ask_button(visit: Visit) -> Json:
    return {"interactive": _parent(visit) is not None}


def _recorded_mark(visit: Visit) -> str:
    parent = _parent(visit)
    plays = forms.follow_up_plays(parent.run, visit.drafts["follow_up"]) if parent else None
    return muted(recording_check.describe_result(plays))
