"""The page: choices and buttons along the top; below them the trace, the code and the graph."""

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page import drawers, questions, transport
from agentkit.page.screen import Screen
from agentkit.page.visit import Visit
from agentkit.page.visits import Visits
from agentkit.player import panes
from agentkit.views.markup import escape


def build_page(screen: Screen, visits: Visits) -> gr.Blocks:
    blocks = gr.Blocks(title="agentkit", analytics_enabled=False, fill_width=True)
    with blocks:
        with gr.Row(elem_id="top"):
            screen.html("heading", _heading)
            _add_looks(screen)
        _add_choices(screen)
        transport.add(screen)
        with gr.Row(elem_id="panes"):
            with gr.Column(elem_id="left", min_width=0):
                screen.html("trace", _trace)
                screen.html("activity", transport.activity)
                questions.add(screen)
            with gr.Column(elem_id="middle", min_width=0):
                drawers.add(screen, visits)
            with gr.Column(elem_id="right", min_width=0):
                screen.html("pictures", _pictures)
        _allow_typing(screen)
        screen.connect(blocks)
    return blocks


def _add_looks(screen: Screen) -> None:
    def switch_language(visit: Visit) -> None:
        visit.language = "en" if visit.language == "zh" else "zh"

    screen.button("中文", switch_language, size="sm")
    screen.button("Light / dark", "ak.toggle('dark')", size="sm")
    screen.button("Projector size", "ak.toggle('ak-large')", size="sm", elem_id="projector")


def _add_choices(screen: Screen) -> None:
    def patterns(visit: Visit) -> Json:
        return {"choices": visit.menu.choices(), "value": visit.entry.id}

    def examples(visit: Visit) -> Json:
        tasks = visit.entry.tasks
        chosen = visit.task if visit.task in tasks else None
        return {"choices": [(task, task) for task in tasks], "value": chosen}

    with gr.Row(elem_id="choices") as row:
        screen.dropdown("Pattern", Visit.pick_pattern, patterns, scale=4)
        screen.dropdown("Example", Visit.pick_example, examples, scale=5)
        task = screen.textbox("task", "Task", _task_hint, scale=7, max_lines=3)
    screen.show(row, lambda visit: {"visible": not (visit.is_following or visit.is_watching)})
    screen.on(task.submit, transport.play)


def _allow_typing(screen: Screen) -> None:
    def type(visit: Visit, box: str, text: str) -> None:
        if box in screen.boxes:
            visit.drafts.type(box, text[:200_000])

    screen.allow(type)


def _task_hint(visit: Visit) -> Json:
    return {"placeholder": say("Type a task of your own")}


def _heading(visit: Visit) -> str:
    player, entry = visit.shown, visit.entry
    if player and player.run.recipe.pattern_name == "watch":
        about = say("Another program's agent. A reply is held until the step after its last card.")
        return f"<h1>agentkit</h1><span>{escape(about)}</span>"
    if player:
        entry = visit.menu.entries.get(player.run.recipe.pattern_name, entry)
    about = f"<b>{escape(say(entry.name))}</b> {escape(say(entry.about))}"
    return f"<h1>agentkit</h1><span>{about if player or not visit.is_following else ''}</span>"


def _trace(visit: Visit) -> str:
    if player := visit.shown:
        return panes.trace(player, with_buttons=True)
    lines = [
        say("Press <b>Step</b> to see the agent's first move, or <b>Play</b> to watch them all."),
        say("Beside it, the real code lights up at the line where it is paused."),
        say("Keys: → step, ← back, P play or pause, E to the end, Esc stop, R reset."),
    ]
    if visit.is_following:
        lines = [say("You are in. Your teacher's run will appear here.")]
    return f'<div class="ak-welcome">{"".join(f"<p>{line}</p>" for line in lines)}</div>'


def _pictures(visit: Visit) -> str:
    if player := visit.shown:
        return panes.pictures(player)
    return "" if visit.is_following else visit.entry.chart()
