"""The panels that take the stage when a run needs a person."""

from collections.abc import Callable
from functools import partial

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page import your_turn
from agentkit.page.panels import about_the_shelf, asking, panel
from agentkit.page.screen import Screen
from agentkit.page.transport import be_the_model
from agentkit.page.visit import Visit
from agentkit.player import Player, forms
from agentkit.player.shelf import Shelf
from agentkit.run import Run
from agentkit.views.advice import NEEDS_A_MODEL
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    _add_approval(screen)
    your_turn.add(screen)
    _add_ways_on(screen)


def is_asking(visit: Visit) -> bool:
    run = asking(visit)
    return bool(run and (run.pending or run.prompts or _can_go_on(run)))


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

    def hint(box: str, words: Callable[[Shelf, str, str], str], visit: Visit) -> str:
        shelf = visit.player and visit.player.shelf
        return muted(words(shelf, visit.drafts["call"], visit.drafts[box])) if shelf else ""

    def reason(visit: Visit, shelf: Shelf) -> Json:
        suggestion = forms.suggested_rejection(shelf.asking)
        draft = visit.drafts.suggest("reason", suggestion, visit.drafts["call"])
        return {"value": draft, "placeholder": say("Reason, for the model")}

    def approve(visit: Visit, question: str, args: str | None = None, filled_for: str = "") -> None:
        if filled_for not in ("", question):  # the choice has changed, and the box not yet
            raise ValueError(say("Nothing was run. Read the arguments, and press again."))
        if visit.player:
            visit.player.approve(question, args)

    def yes(visit: Visit) -> Json:
        shelf = visit.player and visit.player.shelf
        is_edited = shelf and visit.drafts["args"] != forms.arguments(shelf, visit.drafts["call"])
        return {"value": say("Edit and run")} if is_edited else {}

    with panel(screen, "approval", lambda run: run.pending):
        filled_for = gr.Textbox(visible=False)
        with gr.Row():
            call = screen.show(gr.Radio([], interactive=True), about_the_shelf(calls))
            screen.on(call.input, pick_call, call)
        screen.show(filled_for, lambda visit: {"value": visit.drafts["call"] or ""})
        with gr.Row():
            box = screen.textbox("args", "Arguments", about_the_shelf(arguments), container=False)
            screen.button("Approve", approve, call, box, filled_for, draw=yes, variant="primary")
        screen.html("edit-hint", partial(hint, "args", forms.approval_hint))
        with gr.Row():
            box = screen.textbox("reason", "Reason", about_the_shelf(reason), container=False)
            screen.button("Reject", Player.reject, call, box, variant="stop")
        screen.html("reason-hint", partial(hint, "reason", forms.rejection_hint))


def _add_ways_on(screen: Screen) -> None:
    def offer(visit: Visit) -> Json:
        offer = visit.preferences.offer(run) if (run := asking(visit)) else None
        return {"value": offer.label if offer else "", "visible": bool(offer)}

    def take_offer(visit: Visit) -> None:
        visit.leave_forms()
        if visit.player:
            visit.player.take_offer(visit.preferences.offer)

    def give_a_key(visit: Visit) -> None:
        visit.drawer = "settings"

    def key_button(visit: Visit) -> Json:
        label = say("Change the endpoint") if visit.preferences.own_model else say("Give a key")
        return {"value": label, "visible": not (visit.seat or visit.is_watching)}

    with panel(screen, "ways-on", _can_go_on), gr.Row():
        screen.button("Try again", take_offer, draw=offer, variant="primary")
        screen.button("Write the reply myself", be_the_model)
        screen.button("Give a key", give_a_key, draw=key_button)


def _can_go_on(run: Run) -> bool:
    return run.stop_reason in (*NEEDS_A_MODEL, "model_error")
