"""The panels in which a run asks a person, beginning with the one for an approval."""

from collections.abc import Callable
from functools import partial

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing import recovery_panel, your_turn
from agentkit.page.drawing.panels import asking_run, panel, with_run_list
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player import forms
from agentkit.player.run_list import RunList
from agentkit.views.markup import muted


def add(screen: Screen) -> None:
    _add_approval(screen)
    your_turn.add(screen)
    recovery_panel.add(screen)


def is_asking(visit: Visit) -> bool:
    """Say whether any of the panels is visible."""
    run = asking_run(visit)
    return bool(run and (run.pending or run.prompts or recovery_panel.can_be_resumed(run)))


def _add_approval(screen: Screen) -> None:
    def pick_call(visit: Visit, question: str) -> None:
        visit.drafts.set("call", question)

    def approve(visit: Visit, question: str, args: str) -> None:
        if visit.player:
            visit.player.approve(question, args)

    def reject(visit: Visit, question: str, reason: str) -> None:
        if visit.player:
            visit.player.reject(question, reason)

    def calls(visit: Visit, run_list: RunList) -> Json:
        return {
            "label": gettext("Waiting for your decision"),
            "choices": forms.waiting_calls(run_list),
            "value": _chosen_call(visit),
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
        with gr.Row():
            call = screen.show(gr.Radio([], interactive=True), with_run_list(calls))
            screen.on(call.input, pick_call, call)
        with gr.Row():
            args_box = screen.textbox(
                "args", Phrase("Arguments"), with_run_list(arguments), container=False
            )
            screen.button(
                Phrase("Approve"),
                approve,
                call,
                args_box,
                draw=with_run_list(approve_button),
                about=_chosen_call,
                variant="primary",
            )
        screen.html("edit-hint", partial(hint, "args", forms.approval_hint))
        with gr.Row():
            reason_box = screen.textbox(
                "reason", Phrase("Reason"), with_run_list(reason), container=False
            )
            screen.button(
                Phrase("Reject"), reject, call, reason_box, about=_chosen_call, variant="stop"
            )
        screen.html("reason-hint", partial(hint, "reason", forms.rejection_hint))


def _chosen_call(visit: Visit) -> str | None:
    """Return the question that the visitor has chosen, or else the first one that waits."""
    questions = list(visit.player.run_list.questions) if visit.player else []
    first = next(iter(questions), None)
    chosen = visit.drafts.suggest("call", first).value
    if chosen not in questions:  # it has been decided, or belongs to another run
        visit.drafts.discard("call")
        return first
    return str(chosen)
