"""The What if drawer, which forks a run by changing one of its events."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.careful_buttons import discard_button
from agentkit.page.drawing.panels import name_of_run_on_show, run_on_show
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import forms, recording_check
from agentkit.run import Run
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    screen.hint(Phrase("Change an observation, a reply or a plan, and see the two runs part."))
    screen.html("first", lambda visit: "" if _can_fork(visit) else gettext("Take a step first."))
    with screen.visible_when(_can_fork, gr.Column()):
        screen.html("fork-of", name_of_run_on_show)
        point = screen.dropdown(Phrase("At event"), pick_point, _points)
        box = screen.textbox("what_if", Phrase("Had it been"), _new_text, lines=3, max_lines=6)
        screen.html("fork-mark", _recorded_mark)
        screen.button(Phrase("Fork"), fork, point, box, about=run_on_show, variant="primary")
        discard_button(screen, "what_if")


def pick_point(visit: Visit, seq: int) -> None:
    visit.drafts.set("point", seq)


def fork(visit: Visit, seq: int, text: str) -> None:
    if visit.player:
        visit.player.fork(seq, text)
        has_ended = visit.player.presses.wait(1)
        if not visit.player.presses.problem:  # after a mistake the form stays open
            visit.close_forms()
            # The text is kept while the fork may still fail, or be rejected.
            if has_ended and not (visit.is_watching and visit.player.run.pending):
                visit.drafts.discard("what_if")


def _can_fork(visit: Visit) -> bool:
    return bool(visit.player and forms.fork_points(visit.player.run))


def _points(visit: Visit) -> Json:
    run = _shown_run(visit)
    points = forms.fork_points(run)
    numbers = [seq for _, seq in points]
    default = forms.suggested_fork_point(run)
    if visit.drafts.is_entered("what_if") and visit.drafts["point"] in numbers:
        default = visit.drafts["point"]  # typed text stays with its event while the run goes on
    if visit.drafts.choice("point", default, run_on_show(visit)) not in numbers:
        visit.drafts.discard("point")  # the visitor has gone back to before that event
    return {"choices": points, "value": visit.drafts["point"]}


def _new_text(visit: Visit) -> Json:
    seq = visit.drafts["point"]
    suggestion = forms.suggested_fork(_shown_run(visit), seq)
    return {"value": visit.drafts.suggest("what_if", suggestion)}


def _recorded_mark(visit: Visit) -> str:
    if visit.is_watching:
        return muted(gettext("A reply that is still held is replaced before the program gets it."))
    plays = forms.fork_plays(_shown_run(visit), visit.drafts["point"], visit.drafts["what_if"])
    return muted(recording_check.describe_result(plays))


def _shown_run(visit: Visit) -> Run:
    assert visit.player
    return visit.player.run
