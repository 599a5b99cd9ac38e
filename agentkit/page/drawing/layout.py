"""The whole page: the trace, and beside it a stage for the one thing that matters now."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.drawing import (
    buttons,
    choices,
    drawers,
    opened_file,
    poll_panel,
    question_panels,
    status_lines,
)
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes, recording_check
from agentkit.views.markup import escape, muted


def build_page(screen: Screen, visits: Visits) -> gr.Blocks:
    blocks = gr.Blocks(title="agentkit", analytics_enabled=False, fill_width=True)
    with blocks:
        with gr.Row(elem_id="top"):
            screen.shared_html("heading", _heading)
            if not visits.opened:
                choices.add(screen)
            _add_appearance(screen)
        if visits.opened:
            opened_file.add_buttons(screen, visits.opened)
        else:
            buttons.add(screen)
        with gr.Row(elem_id="panes"):
            with gr.Column(elem_id="left", min_width=0):
                if visits.opened:
                    opened_file.add_trace(screen)
                else:
                    screen.shared_html("watch-for", choices.watch_for)
                    screen.shared_html("trace", _trace)
                status_lines.add(screen, visits)
                screen.shared_html("meter", _meter)
            drawers.add_tabs(screen)
            with gr.Column(elem_id="stage", min_width=0):
                if visits.classroom:
                    poll_panel.add(screen, visits.classroom)
                if not visits.opened:
                    question_panels.add(screen)
                drawers.add(screen, visits)
        screen.html("style-marker", _style_marker)
        screen.connect(blocks)
    return blocks


def _add_appearance(screen: Screen) -> None:
    def switch_language(visit: Visit) -> None:
        visit.set_language("en" if visit.language == "zh" else "zh")

    def other_language(visit: Visit) -> Json:
        return {"value": "English"} if visit.language == "zh" else {}

    screen.button(Phrase("中文"), switch_language, draw=other_language, size="sm")
    screen.button(Phrase("Light / dark"), "ak.toggle('dark')", size="sm")
    screen.button(Phrase("Projector size"), "ak.toggle('ak-large')", size="sm", elem_id="projector")


def _heading(visit: Visit) -> str:
    name = ""
    if visit.is_browsing:
        name = visit.browsing.file.name
    elif player := visit.shown:
        entry = visit.menu.entries.get(player.run.recipe.pattern_name)
        name = entry.name if entry else ""
    elif not visit.is_following:
        name = visit.entry.name
    return f"<h1>agentkit</h1><b>{escape(translate(name))}</b>"


def _trace(visit: Visit) -> str:
    player = visit.shown
    if not player:
        paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in _welcome(visit))
        return f'<div class="ak-welcome">{paragraphs}</div>'
    trace = panes.trace(player, with_buttons=True)
    if player.run.recipe.pattern_name != "watch":
        return trace
    about = gettext("Another program's agent. A reply is held until the step after its last card.")
    return muted(about) + trace


def _welcome(visit: Visit) -> list[str]:
    if visit.is_following:
        return [gettext("You are in. Your teacher's run will appear here.")]
    entry = visit.entry
    is_recorded = visit.task in entry.tasks or is_in_own_recordings(visit.task)
    if visit.side_view == "graph":
        lights_up = gettext("At each step, the graph lights up at the node that is running.")
    else:
        lights_up = gettext("At each step, the real code lights up at the line where it is paused.")
    keys = gettext("Keys: → step, ← back, P play or pause, E to the end, Esc stop, R reset.")
    return [
        f'<b class="ak-title">{escape(translate(entry.name))}</b> '
        f"{escape(translate(entry.description))}",
        gettext(
            "Press <b>Step</b> to see the agent's first move, or <b>Play</b> to watch them all."
        ),
        lights_up,
        f'<span class="ak-keys">{keys}</span>',
        muted(recording_check.describe_result(False)) if visit.task and not is_recorded else "",
    ]


def _meter(visit: Visit) -> str:
    player = visit.shown
    return panes.cost(player) if player else ""


def _style_marker(visit: Visit) -> str:
    """Draw a hidden element from which the style sheets learn what is on the stage."""
    drawer = visit.drawer
    is_form = drawer not in ("", "code", "graph")
    is_asking, is_polling = question_panels.is_asking(visit), poll_panel.is_shown(visit)
    if visit.is_browsing:
        stage = "form" if visit.browsing.is_drawer_raised else "view"
    elif is_form or (visit.has_just_opened_drawer and (is_asking or is_polling)):
        stage = "form"
    elif is_asking or is_polling:
        stage = "question"
    elif drawer and (visit.shown or not visit.is_following):
        stage = "view"
    else:
        stage = "empty"
    blank = "" if visit.shown else " data-blank"
    views = f'data-drawer="{drawer}" data-side-view="{visit.side_view}"'
    crowded = " data-crowded" if visit.student and is_polling and (is_asking or is_form) else ""
    return f'<i data-stage="{stage}" {views}{blank}{crowded}></i>'
