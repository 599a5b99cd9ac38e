"""The panels for a call that waits for approval, and for a run that has no model to go on with."""

from collections.abc import Callable
from functools import partial

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing import your_turn
from agentkit.page.drawing.panels import asking_run, panel, with_run_list
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import forms
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.views.advice import NEEDS_A_MODEL
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    _add_approval(screen)
    your_turn.add(screen)
    _add_recovery(screen)


def is_asking(visit: Visit) -> bool:
    """Say whether any of the panels is visible."""
    run = asking_run(visit)
    return bool(run and (run.pending or run.prompts or _lacks_a_reply(run)))


def _add_approval(screen: Screen) -> None:
    def pick_call(visit: Visit, question: str) -> None:
        visit.drafts.set("call", question)

    def approve(visit: Visit, question: str, args: str, args_question: str) -> None:
        if args_question != question:  # another call was chosen, and the box has not caught up
            raise ValueError(Phrase("Nothing was run. Read the arguments, and press again."))
        if visit.player:
            visit.player.approve(question, args)

    def reject(visit: Visit, question: str, reason: str) -> None:
        if visit.player:
            visit.player.reject(question, reason)

    def calls(visit: Visit, run_list: RunList) -> Json:
        questions = list(run_list.questions)
        first = questions[0] if questions else None
        return {
            "label": gettext("Waiting for your decision"),
            "choices": forms.waiting_calls(run_list),
            "value": visit.drafts.suggest("call", first, questions).value,
        }

    def arguments(visit: Visit, run_list: RunList) -> Json:
        question = visit.drafts["call"]
        original = forms.arguments(run_list, question)
        return {"value": visit.drafts.suggest("args", original, question)}

    def approve_button(visit: Visit, run_list: RunList) -> Json:
        is_edited = visit.drafts["args"] != forms.arguments(run_list, visit.drafts["call"])
        return {"value": gettext("Edit and run")} if is_edited else {}

    def reason(visit: Visit, run_list: RunList) -> Json:
        suggestion = forms.suggested_rejection(run_list.asking)
        draft = visit.drafts.suggest("reason", suggestion, visit.drafts["call"])
        return {"value": draft, "placeholder": gettext("Reason, for the model")}

    def hint(box: str, hint_for: Callable[[RunList, str, str], str], visit: Visit) -> str:
        if not visit.player:
            return ""
        return muted(hint_for(visit.player.run_list, visit.drafts["call"], visit.drafts[box]))

    with panel(screen, "approval", lambda run: run.pending):
        args_question = gr.Textbox(visible=False)  # the call whose arguments the browser shows
        with gr.Row():
            call = screen.show(gr.Radio([], interactive=True), with_run_list(calls))
            screen.on(call.input, pick_call, call)
        screen.show(args_question, lambda visit: {"value": visit.drafts["call"] or ""})
        with gr.Row():
            args_box = screen.textbox(
                "args", Phrase("Arguments"), with_run_list(arguments), container=False
            )
            inputs = (call, args_box, args_question)
            draw = with_run_list(approve_button)
            screen.button(Phrase("Approve"), approve, *inputs, draw=draw, variant="primary")
        screen.html("edit-hint", partial(hint, "args", forms.approval_hint))
        with gr.Row():
            reason_box = screen.textbox(
                "reason", Phrase("Reason"), with_run_list(reason), container=False
            )
            screen.button(Phrase("Reject"), reject, call, reason_box, variant="stop")
        screen.html("reason-hint", partial(hint, "reason", forms.rejection_hint))


def _add_recovery(screen: Screen) -> None:
    def take_offer(visit: Visit) -> None:
        visit.close_forms()
        if visit.player:
            visit.player.take_offer(visit.preferences.offer)

    def write_the_reply(visit: Visit) -> None:
        visit.close_forms()
        if visit.player:
            visit.player.be_the_model()

    def give_a_key(visit: Visit) -> None:
        visit.drawer = "settings"

    def offer_button(visit: Visit) -> Json:
        run = asking_run(visit)
        offer = visit.preferences.offer(run) if run else None
        return {"value": translate(offer.label) if offer else "", "visible": bool(offer)}

    def key_button(visit: Visit) -> Json:
        has_endpoint = visit.preferences.own_model is not None
        label = gettext("Change the endpoint") if has_endpoint else gettext("Give a key")
        return {"value": label, "visible": not (visit.student or visit.is_watching)}

    with panel(screen, "ways-on", _lacks_a_reply), gr.Row():
        screen.button(Phrase("Try again"), take_offer, draw=offer_button, variant="primary")
        screen.button(Phrase("Write the reply myself"), write_the_reply)
        screen.button(Phrase("Give a key"), give_a_key, draw=key_button)


def _lacks_a_reply(run: Run) -> bool:
    return run.stop_reason in (*NEEDS_A_MODEL, "model_error")
