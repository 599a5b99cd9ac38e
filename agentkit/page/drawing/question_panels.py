"""The panels that take the stage when a run needs a person."""

from collections.abc import Callable
from functools import partial

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing import your_turn
from agentkit.page.drawing.buttons import be_the_model
from agentkit.page.drawing.panels import asking, panel, with_run_list
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import Player, forms
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.views.advice import NEEDS_A_MODEL
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    _add_approval(screen)
    your_turn.add(screen)
    _add_recovery(screen)


def is_asking(visit: Visit) -> bool:
    run = asking(visit)
    return bool(run and (run.pending or run.prompts or _can_go_on(run)))


def _add_approval(screen: Screen) -> None:
    def pick_call(visit: Visit, question: str) -> None:
        visit.drafts.set("call", question)

    def calls(visit: Visit, run_list: RunList) -> Json:
        waiting = forms.waiting_calls(run_list)
        first = waiting[0][1] if waiting else None
        chosen = visit.drafts.suggest("call", first, list(run_list.questions)).value
        return {"label": gettext("Waiting for your decision"), "choices": waiting, "value": chosen}

    def arguments(visit: Visit, run_list: RunList) -> Json:
        question = visit.drafts["call"]
        return {
            "value": visit.drafts.suggest("args", forms.arguments(run_list, question), question)
        }

    def hint(box: str, words: Callable[[RunList, str, str], str], visit: Visit) -> str:
        run_list = visit.player and visit.player.run_list
        return muted(words(run_list, visit.drafts["call"], visit.drafts[box])) if run_list else ""

    def reason(visit: Visit, run_list: RunList) -> Json:
        suggestion = forms.suggested_rejection(run_list.asking)
        draft = visit.drafts.suggest("reason", suggestion, visit.drafts["call"])
        return {"value": draft, "placeholder": gettext("Reason, for the model")}

    def approve(visit: Visit, question: str, args: str | None = None, filled_for: str = "") -> None:
        if filled_for not in ("", question):  # the choice has changed, and the box not yet
            raise ValueError(gettext("Nothing was run. Read the arguments, and press again."))
        if visit.player:
            visit.player.approve(question, args)

    def yes(visit: Visit) -> Json:
        run_list = visit.player and visit.player.run_list
        is_edited = run_list and visit.drafts["args"] != forms.arguments(
            run_list, visit.drafts["call"]
        )
        return {"value": gettext("Edit and run")} if is_edited else {}

    with panel(screen, "approval", lambda run: run.pending):
        filled_for = gr.Textbox(visible=False)
        with gr.Row():
            call = screen.show(gr.Radio([], interactive=True), with_run_list(calls))
            screen.on(call.input, pick_call, call)
        screen.show(filled_for, lambda visit: {"value": visit.drafts["call"] or ""})
        with gr.Row():
            box = screen.textbox("args", "Arguments", with_run_list(arguments), container=False)
            screen.button("Approve", approve, call, box, filled_for, draw=yes, variant="primary")
        screen.html("edit-hint", partial(hint, "args", forms.approval_hint))
        with gr.Row():
            box = screen.textbox("reason", "Reason", with_run_list(reason), container=False)
            screen.button("Reject", Player.reject, call, box, variant="stop")
        screen.html("reason-hint", partial(hint, "reason", forms.rejection_hint))


def _add_recovery(screen: Screen) -> None:
    def offer(visit: Visit) -> Json:
        offer = visit.preferences.offer(run) if (run := asking(visit)) else None
        return {"value": offer.label if offer else "", "visible": bool(offer)}

    def take_offer(visit: Visit) -> None:
        visit.close_forms()
        if visit.player:
            visit.player.take_offer(visit.preferences.offer)

    def give_a_key(visit: Visit) -> None:
        visit.drawer = "settings"

    def key_button(visit: Visit) -> Json:
        label = (
            gettext("Change the endpoint") if visit.preferences.own_model else gettext("Give a key")
        )
        return {"value": label, "visible": not (visit.student or visit.is_watching)}

    with panel(screen, "ways-on", _can_go_on), gr.Row():
        screen.button("Try again", take_offer, draw=offer, variant="primary")
        screen.button("Write the reply myself", be_the_model)
        screen.button("Give a key", give_a_key, draw=key_button)


def _can_go_on(run: Run) -> bool:
    return run.stop_reason in (*NEEDS_A_MODEL, "model_error")
