"""The page: the trace, and beside it a stage for the one thing that matters now."""

import gradio as gr

from agentkit.classroom.roster import roster_summary
from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.drawing import buttons, drawers, poll_panel, question_panels
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import VIEWS, Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes, recording_check
from agentkit.views.markup import alert, escape, muted

MAX_TYPED_CHARS = 200_000


def build_page(screen: Screen, visits: Visits) -> gr.Blocks:
    def glance(visit: Visit) -> str:
        if not (visit.classroom and visit.is_teacher):
            return ""
        counts = roster_summary(visit.classroom, visits.present())
        if not visit.classroom.save_problem:
            return counts
        warning = gettext(
            "The class cannot be saved: {cause}. Download the results now, in the Class drawer.",
            cause=visit.classroom.save_problem,
        )
        return f"{alert(warning)}{counts}"

    blocks = gr.Blocks(title="agentkit", analytics_enabled=False, fill_width=True)
    with blocks:
        with gr.Row(elem_id="top"):
            screen.shared_html("heading", _heading)
            drawers.add_tabs(screen)
            _add_appearance(screen)
        _add_choices(screen)
        buttons.add(screen)
        with gr.Row(elem_id="panes"):
            with gr.Column(elem_id="left", min_width=0):
                screen.shared_html("trace", _trace)
                screen.html("activity", buttons.activity)
                screen.html("glance", glance)
                screen.shared_html(
                    "meter", lambda v: panes.cost(player) if (player := v.shown) else ""
                )
            with gr.Column(elem_id="stage", min_width=0):
                if visits.classroom:
                    poll_panel.add(screen, visits.classroom)
                question_panels.add(screen)
                drawers.add(screen, visits)
        screen.html("moment", _moment)
        _allow_typing(screen)
        screen.connect(blocks)
    return blocks


def _moment(visit: Visit) -> str:
    """For style.css, which gives the room to whatever is on the stage."""
    drawer = visit.drawer
    is_asking = question_panels.is_asking(visit) or poll_panel.is_shown(visit)
    if drawer and drawer not in VIEWS[:2]:
        stage = "form"
    else:
        stage = "question" if is_asking else "view" if drawer else "empty"
    is_blank = not visit.shown
    marks = f'data-stage="{stage}" data-moment="{visit.moment}"' + " data-blank" * is_blank
    return f"<i {marks}></i>"


def _add_appearance(screen: Screen) -> None:
    def switch_language(visit: Visit) -> None:
        visit.set_language("en" if visit.language == "zh" else "zh")

    screen.button("中文", switch_language, size="sm")
    screen.button("Light / dark", "ak.toggle('dark')", size="sm")
    screen.button("Projector size", "ak.toggle('ak-large')", size="sm", elem_id="projector")


def _add_choices(screen: Screen) -> None:
    def patterns(visit: Visit) -> Json:
        return {"choices": visit.menu.choices(), "value": visit.entry.id}

    def examples(visit: Visit) -> Json:
        tasks = {task: task for task in visit.entry.tasks_for(visit.language)}
        tasks = (
            tasks
            | {t: gettext("Yours: {task}", task=t[:200]) for t in visit.workspace.typed_tasks}
            | tasks
        )
        chosen = visit.task if visit.task in tasks else None
        return {"choices": [(label, task) for task, label in tasks.items()], "value": chosen}

    row = gr.Row(elem_id="choices")
    with screen.visible_when(lambda visit: not (visit.is_following or visit.is_watching), row):
        screen.dropdown("Pattern", Visit.pick_pattern, patterns, scale=4)
        screen.dropdown("Example", Visit.pick_example, examples, scale=5)
        task = screen.textbox("task", "Task", _task_hint, scale=7, max_lines=2)
    screen.on(task.submit, buttons.play)


def _allow_typing(screen: Screen) -> None:
    def type(visit: Visit, box: str, text: str) -> None:
        if len(text) > MAX_TYPED_CHARS:
            raise ValueError(f"A box takes {MAX_TYPED_CHARS:,} characters. Shorten the text.")
        if box in screen.boxes:
            visit.drafts.set(box, text)

    screen.allow(type)


def _task_hint(visit: Visit) -> Json:
    return {"placeholder": gettext("Type a task of your own")}


def _heading(visit: Visit) -> str:
    name = ""
    if player := visit.shown:
        entry = visit.menu.entries.get(player.run.recipe.pattern_name)
        name = entry.name if entry else ""
    elif not visit.is_following:
        name = visit.entry.name
    return f"<h1>agentkit</h1><b>{escape(gettext(name))}</b>"


def _trace(visit: Visit) -> str:
    if not (player := visit.shown):
        return f'<div class="ak-welcome">{"".join(f"<p>{p}</p>" for p in _welcome(visit))}</div>'
    about = gettext("Another program's agent. A reply is held until the step after its last card.")
    is_watched = player.run.recipe.pattern_name == "watch"
    return muted(about) * is_watched + panes.trace(player, with_buttons=True)


def _welcome(visit: Visit) -> list[str]:
    if visit.is_following:
        return [gettext("You are in. Your teacher's run will appear here.")]
    entry = visit.entry
    is_recorded = visit.task in entry.tasks or is_in_own_recordings(visit.task)
    keys = gettext("Keys: → step, ← back, P play or pause, E to the end, Esc stop, R reset.")
    return [
        f"<b>{escape(gettext(entry.name))}</b> {escape(gettext(entry.about))}",
        gettext(
            "Press <b>Step</b> to see the agent's first move, or <b>Play</b> to watch them all."
        ),
        gettext("Beside it, the real code lights up at the line where it is paused."),
        f'<span class="ak-keys">{keys}</span>',
        muted(recording_check.mark(False)) if visit.task and not is_recorded else "",
    ]
