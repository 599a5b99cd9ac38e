"""The panels that appear under the trace when a run needs a person."""

from collections.abc import Callable

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page.screen import Draw, Screen
from agentkit.page.visit import Visit
from agentkit.player import Player, forms
from agentkit.player.shelf import Shelf
from agentkit.run import Run
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    _add_approval(screen)
    _add_your_turn(screen)
    _add_ways_on(screen)


def _add_approval(screen: Screen) -> None:
    def pick_call(visit: Visit, question: str) -> None:
        visit.drafts.type("call", question)

    def calls(visit: Visit, shelf: Shelf) -> Json:
        waiting = forms.waiting_calls(shelf)
        first = waiting[0][1] if waiting else None
        chosen = visit.drafts.suggest("call", first, list(shelf.questions)).value
        return {"label": say("Waiting for your decision"), "choices": waiting, "value": chosen}

    def arguments(visit: Visit, shelf: Shelf) -> Json:
        question = visit.drafts["call"]
        return {"value": visit.drafts.suggest("args", forms.arguments(shelf, question), question)}

    def hint(visit: Visit) -> str:
        shelf = visit.player and visit.player.shelf
        return muted(forms.edit_hint(shelf, visit.drafts["call"])) if shelf else ""

    def reason(visit: Visit, shelf: Shelf) -> Json:
        suggestion = forms.suggested_rejection(shelf.asking)
        draft = visit.drafts.suggest("reason", suggestion, visit.drafts["call"])
        return {"value": draft, "placeholder": say("Reason, for the model")}

    def approve(visit: Visit, question: str, args: str | None = None, filled_for: str = "") -> None:
        if filled_for not in ("", question):  # the choice has changed, and the box not yet
            raise ValueError(say("Nothing was run. Read the arguments, and press again."))
        if visit.player:
            visit.player.approve(question, args)

    with _panel(screen, "approval", lambda run: run.pending):
        filled_for = gr.Textbox(visible=False)
        with gr.Row():
            call = screen.show(gr.Radio([], interactive=True), _about_the_shelf(calls))
            screen.on(call.input, pick_call, call)
        screen.show(filled_for, lambda visit: {"value": visit.drafts["call"] or ""})
        with gr.Row():
            box = screen.textbox("args", "Arguments", _about_the_shelf(arguments), container=False)
            screen.button("Approve", approve, call, box, filled_for, variant="primary")
            screen.button("Edit and run", approve, call, box, filled_for)
        screen.html("edit-hint", hint)
        with gr.Row():
            box = screen.textbox("reason", "Reason", _about_the_shelf(reason), container=False)
            screen.button("Reject", Player.reject, call, box, variant="stop")


def _add_your_turn(screen: Screen) -> None:
    def reply(visit: Visit, run: Run) -> Json:
        draft = visit.drafts.suggest("reply", "", [(id(run), prompt.id) for prompt in run.prompts])
        return {"value": draft, "placeholder": forms.reply_hint(run)}

    with _panel(screen, "your-turn", lambda run: run.prompts), gr.Row():
        label = "Your reply, as the model"
        box = screen.textbox("reply", label, _about_the_run(reply), lines=5, max_lines=6)
        screen.button("Send reply", Player.reply, box, variant="primary")


def _add_ways_on(screen: Screen) -> None:
    def label(visit: Visit) -> Json:
        offer = visit.player.offer if visit.player else None
        return {"value": offer.label if offer else "", "visible": bool(offer)}

    with _panel(screen, "ways-on", lambda run: run.status == "failed"):
        screen.button("Try again", Player.take_offer, draw=label, variant="primary")


def _panel(screen: Screen, id: str, is_needed: Callable[[Run], object]) -> gr.Column:
    def shown(visit: Visit) -> Json:
        player = None if visit.is_following else visit.player
        return {"visible": bool(player and is_needed(player.shelf.asking))}

    panel = gr.Column(visible=False, elem_id=id, elem_classes="ak-question")
    screen.show(panel, shown)
    return panel


def _about_the_shelf(draw: Callable[[Visit, Shelf], Json]) -> Draw:
    return lambda visit: draw(visit, visit.player.shelf) if visit.player else {}


def _about_the_run(draw: Callable[[Visit, Run], Json]) -> Draw:
    return lambda visit: draw(visit, visit.player.shelf.asking) if visit.player else {}
