"""The panel in which you are the model: pick a tool and fill in its arguments, or write freely."""

from functools import partial

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.page.drawing.careful_buttons import discard_button
from agentkit.page.drawing.panels import asking_run, panel, with_asking_run
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.drafts import Draft
from agentkit.page.state.visit import Visit
from agentkit.player import reply_forms, replying
from agentkit.run import Run

MAX_ARGUMENT_BOXES = 5  # a tool's further arguments can be written into the reply itself


def add(screen: Screen) -> None:
    with panel(screen, "your-turn", lambda run: run.prompts):
        screen.html("replying-to", _subject)
        screen.dropdown(Phrase("As the model, you"), pick_move, with_asking_run(_moves))
        with gr.Row(elem_id="blanks"):
            for number in range(MAX_ARGUMENT_BOXES):
                box = f"blank{number}"
                draw = with_asking_run(partial(_argument_box, number))
                screen.textbox(box, Phrase("Arguments"), draw, max_lines=2, min_width=120)
        with gr.Row():
            draw = with_asking_run(lambda visit, run: {"value": _reply_draft(visit, run)})
            screen.textbox("reply", Phrase("Your reply, as the model"), draw, lines=2, max_lines=5)
            screen.button(Phrase("Send reply"), send_reply, about=_prompt, variant="primary")
        screen.html("reply-form", _reply_format)
        with screen.visible_when(_overrides_the_boxes, gr.Column(visible=False)):
            screen.hint(Phrase("You wrote this reply yourself, so the boxes do not change it."))
            discard_button(screen, "reply")


def pick_move(visit: Visit, move: str) -> None:
    """Choose a tool to call, or choose to answer."""
    visit.drafts.set("move", move)


def send_reply(visit: Visit) -> None:
    if visit.player:
        reply = _reply_draft(visit, visit.player.run_list.asking).value
        visit.drafts.check_length(reply)
        visit.player.reply(reply)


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


def _subject(visit: Visit) -> str:
    run = asking_run(visit)
    return reply_forms.subject(run) if run else ""


def _reply_format(visit: Visit) -> str:
    run = asking_run(visit)
    return reply_forms.explanation(run) if run else ""


def _overrides_the_boxes(visit: Visit) -> bool:
    """Say whether the visitor has filled in a tool's boxes, and has also typed a reply."""
    boxes = [f"blank{number}" for number in range(MAX_ARGUMENT_BOXES)]
    return visit.drafts.is_entered("reply") and any(map(visit.drafts.is_entered, boxes))


def _prompt(visit: Visit) -> str:
    """Identify the waiting prompt. Each prompt has its own drafts."""
    return visit.player.run_list.prompt if visit.player else ""


def _chosen_move(visit: Visit, run: Run) -> str:
    first = next((move for _, move in replying.choices(run)), "")
    return str(visit.drafts.suggest("move", first, _prompt(visit)).value)


def _argument_draft(visit: Visit, run: Run, number: int) -> Draft:
    return visit.drafts.suggest(f"blank{number}", "", (_prompt(visit), _chosen_move(visit, run)))


def _reply_draft(visit: Visit, run: Run) -> Draft:
    """Write the reply from the boxes, unless the visitor has typed it."""
    move = _chosen_move(visit, run)
    values = [_argument_draft(visit, run, number).value for number in range(MAX_ARGUMENT_BOXES)]
    typed = dict(zip(replying.blanks(run, move), values, strict=False))
    return visit.drafts.suggest("reply", replying.compose_reply(run, move, typed), _prompt(visit))
