"""The choice of a pattern and a task, and the line that says what to watch for in an example."""

from collections import defaultdict

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.flows import Flow
from agentkit.host.language import gettext, translate
from agentkit.page.drawing import buttons, menus
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.example_lines import example_lines
from agentkit.page.state.menu import MenuEntry
from agentkit.page.state.visit import Visit
from agentkit.run.examples import what_to_watch_for
from agentkit.views.markup import escape, shorten

MAX_LISTED_CHARS = 200  # of a task that the visitor typed


def add(screen: Screen) -> None:
    screen.allow(Visit.pick_pattern)
    screen.allow(Visit.pick_example)
    row = gr.Row(elem_id="choices")
    with screen.visible_when(lambda visit: not (visit.is_following or visit.is_watching), row):
        screen.html("patterns", _patterns)
        task_box = screen.textbox("task", Phrase("Task"), _task_hint, max_lines=2)
        screen.html("examples", _examples)
    screen.on(task_box.submit, buttons.play)


def watch_for(visit: Visit) -> str:
    """Draw the example's line for the run on show, or for the run that Step would start."""
    if player := visit.shown:
        line = "" if player.run_list.beside else what_to_watch_for(player.run_list.main.run)
    else:
        line = "" if visit.is_following else example_lines(visit).get(visit.task, "")
    if not line or _is_predicting(visit):
        return ""
    title, text = gettext("What to watch for"), escape(translate(line))
    if visit.is_teacher or visit.is_following:  # the line would answer the teacher's questions
        return f"<details><summary><b>{title}</b></summary>{text}</details>"
    return f"<p><b>{title}</b> {text}</p>"


def _is_predicting(visit: Visit) -> bool:
    """Say whether the class waits to see what happens next, which the line might give away."""
    poll = visit.classroom.polls.shown if visit.classroom else None
    return poll is not None and not (poll.call or poll.outcome)


def _patterns(visit: Visit) -> str:
    groups: dict[str, str] = defaultdict(str)
    for entry in visit.preferences.patterns():
        item = menus.item(Visit.pick_pattern, entry.id, translate(entry.name), entry is visit.entry)
        groups[_group_of(entry)] += item
    items = "".join(menus.group(title, items) for title, items in groups.items())
    return menus.menu(gettext("Pattern"), items, translate(visit.entry.name))


def _group_of(entry: MenuEntry) -> str:
    if isinstance(entry.pattern, Flow):
        return gettext("Flows")
    return gettext(entry.group) if entry.group else gettext("Your own")


def _examples(visit: Visit) -> str:
    def item(task: str, label: str) -> str:
        line = translate(example_lines(visit).get(task, ""))
        return menus.item(Visit.pick_example, task, label, task == visit.task, line)

    tasks = visit.entry.tasks_for(visit.language)
    items = [item(task, task) for task in tasks]
    for task in visit.workspace.typed_tasks:
        if task not in tasks:
            items.append(item(task, gettext("Yours: {task}", task=shorten(task, MAX_LISTED_CHARS))))
    empty = f"<p>{gettext('This pattern has no examples.')}</p>"
    return menus.menu(gettext("Examples"), "".join(items) or empty)


def _task_hint(visit: Visit) -> Json:
    return {"placeholder": gettext("Type a task of your own")}
