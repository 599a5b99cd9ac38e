"""You be the model: pick a tool and fill in its arguments, or write freely beside the form."""

from functools import partial

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.panels import asking, panel, with_asking_run
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.drafts import Draft
from agentkit.page.state.visit import Visit
from agentkit.player import Player, forms, replying
from agentkit.run import Run
from agentkit.views.markup import muted, verbatim

MAX_ARGUMENT_BOXES = 5  # a tool's further arguments can be written into the reply itself


def add(screen: Screen) -> None:
    def pick_move(visit: Visit, choice: str) -> None:
        visit.drafts.set("move", choice)

    def moves(visit: Visit, run: Run) -> Json:
        choices = replying.choices(run)
        return {"visible": bool(choices), "choices": choices, "value": _move(visit, run) or None}

    def blank(number: int, visit: Visit, run: Run) -> Json:
        blanks = list(replying.blanks(run, _move(visit, run)).items())
        if number >= len(blanks):
            return {"visible": False}
        (name, about), draft = blanks[number], _blank(visit, run, number)
        return {"visible": True, "label": name, "placeholder": about, "value": draft}

    def send_reply(visit: Visit) -> None:
        if visit.player and (run := visit.player.run_list.asking).prompts:
            if not (text := _reply(visit, run).value).strip():
                raise ValueError(gettext("Fill in the form, or write a reply."))
            visit.player.reply(text)

    def form(visit: Visit) -> str:
        hint = forms.reply_hint(run) if (run := asking(visit)) else ""
        return (muted(gettext("The form of a reply")) + verbatim(hint, code=True)) * bool(hint)

    screen.allow(Player.reply)
    with panel(screen, "your-turn", lambda run: run.prompts):
        screen.dropdown("As the model, you", pick_move, with_asking_run(moves))
        with gr.Row(elem_id="blanks"):
            for number in range(MAX_ARGUMENT_BOXES):
                draw = with_asking_run(partial(blank, number))
                screen.textbox(f"blank{number}", "Arguments", draw, max_lines=2, min_width=120)
        with gr.Row():
            draw = with_asking_run(lambda visit, run: {"value": _reply(visit, run)})
            screen.textbox("reply", "Your reply, as the model", draw, lines=2, max_lines=5)
            screen.button("Send reply", send_reply, variant="primary")
        screen.html("reply-form", form)


def _prompts(run: Run) -> object:
    return [(id(run), prompt.id) for prompt in run.prompts]


def _move(visit: Visit, run: Run) -> str:
    first = next((choice for _, choice in replying.choices(run)), "")
    return str(visit.drafts.suggest("move", first, _prompts(run)).value)


def _blank(visit: Visit, run: Run, number: int) -> Draft:
    return visit.drafts.suggest(f"blank{number}", "", (_prompts(run), _move(visit, run)))


def _reply(visit: Visit, run: Run) -> Draft:
    """The form writes the reply. What a person then types over it stays, until the form changes."""
    move = _move(visit, run)
    names = list(replying.blanks(run, move))[:MAX_ARGUMENT_BOXES]
    typed_tasks = {name: _blank(visit, run, number).value for number, name in enumerate(names)}
    return visit.drafts.suggest("reply", replying.composed(run, move, typed_tasks), _prompts(run))
