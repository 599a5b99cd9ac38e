"""The panel in which you are the model: pick a tool and fill in its arguments, or write freely."""

from functools import partial

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.panels import asking_run, panel, with_asking_run
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.drafts import Draft
from agentkit.page.state.visit import Visit
from agentkit.player import forms, replying
from agentkit.run import Run
from agentkit.views.markup import muted, verbatim

MAX_ARGUMENT_BOXES = 5  # a tool's further arguments can be written into the reply itself


def add(screen: Screen) -> None:
    with panel(screen, "your-turn", lambda run: run.prompts):
        screen.dropdown(Phrase("As the model, you"), pick_move, with_asking_run(_moves))
        with gr.Row(elem_id="blanks"):
            for number in range(MAX_ARGUMENT_BOXES):
                box = f"blank{number}"
                draw = with_asking_run(partial(_argument_box, number))
                screen.textbox(box, Phrase("Arguments"), draw, max_lines=2, min_width=120)
        with gr.Row():
            draw = with_asking_run(lambda visit, run: {"value": _reply_draft(visit, run)})
            screen.textbox("reply", Phrase("Your reply, as the model"), draw, lines=2, max_lines=5)
            screen.button(Phrase("Send reply"), send_reply, variant="primary")
        screen.html("reply-form", _reply_format)


def pick_move(visit: Visit, move: str) -> None:
    """Choose a tool to call, or choose to answer."""
    visit.drafts.set("move", move)


def send_reply(visit: Visit) -> None:
    if not visit.player:
        return
    run = visit.player.run_list.asking
    if run.prompts:
        text = _reply_draft(visit, run).value
        if not text.strip():
            raise ValueError(Phrase("Fill in the form, or write a reply."))
        visit.player.reply(text)


def _moves(visit: Visit, run: Run) -> Json:
    choices = replying.choices(run)
    return {"visible": bool(choices), "choices": choices, "value": _chosen_move(visit, run) or None}


def _argument_box(number: int, visit: Visit, run: Run) -> Json:
    arguments = list(replying.blanks(run, _chosen_move(visit, run)).items())
    if number >= len(arguments):
        return {"visible": False}
    name, description = arguments[number]
    draft = _argument_draft(visit, run, number)
    return {"visible": True, "label": name, "placeholder": description, "value": draft}


def _reply_format(visit: Visit) -> str:
    run = asking_run(visit)
    hint = forms.reply_hint(run) if run else ""
    if not hint:
        return ""
    return muted(gettext("The form of a reply")) + verbatim(hint, code=True)


def _prompt_ids(run: Run) -> object:
    """Identify the waiting prompts, so that the form is emptied when new ones come."""
    return [(id(run), prompt.id) for prompt in run.prompts]


def _chosen_move(visit: Visit, run: Run) -> str:
    first = next((move for _, move in replying.choices(run)), "")
    return str(visit.drafts.suggest("move", first, _prompt_ids(run)).value)


def _argument_draft(visit: Visit, run: Run, number: int) -> Draft:
    return visit.drafts.suggest(f"blank{number}", "", (_prompt_ids(run), _chosen_move(visit, run)))


def _reply_draft(visit: Visit, run: Run) -> Draft:
    """Write the reply from the form. What a person types over it stays until the form changes."""
    move = _chosen_move(visit, run)
    names = list(replying.blanks(run, move))[:MAX_ARGUMENT_BOXES]
    values = {name: _argument_draft(visit, run, number).value for number, name in enumerate(names)}
    return visit.drafts.suggest(
        "reply", replying.compose_reply(run, move, values), _prompt_ids(run)
    )
