"""The teacher's view of the class: how to join, who is here, and the queue for the model."""

from collections.abc import Callable
from functools import wraps

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.joining import course_link, invitation
from agentkit.classroom.roster import roster
from agentkit.core import Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing import student_panel
from agentkit.page.drawing.screen import Condition, Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.views.advice import adapt_message, advice_for
from agentkit.views.markup import alert, folded, muted


def add(screen: Screen, visits: Visits, classroom: Classroom) -> None:
    # Each action states its aim, so a press that arrives twice cannot undo itself.

    def close_class(visit: Visit) -> None:
        classroom.is_open = False

    def open_class(visit: Visit) -> None:
        classroom.is_open = True

    def show_names(visit: Visit) -> None:
        visit.shows_names = True

    def hide_names(visit: Visit) -> None:
        for each in visits.all:  # another of the teacher's tabs may be on the projector
            each.shows_names = False

    def renew_calls(visit: Visit) -> None:
        classroom.model_queue.renew()

    def button(label: Phrase, action: Callable[[Visit], None], is_visible: Condition) -> None:
        @wraps(action)
        def act_for_the_teacher(visit: Visit) -> None:
            if visit.is_teacher:  # only the teacher has this drawer, but anybody can send a press
                action(visit)

        screen.button(
            label,
            act_for_the_teacher,
            draw=lambda visit: {"visible": bool(is_visible(visit))},
            size="sm",
        )

    student_panel.add(screen, visits, classroom)
    overview = gr.Column(elem_id="class-overview")
    with screen.visible_when(lambda visit: not student_panel.student_of(visit), overview):
        screen.html("invitation", lambda visit: invitation(classroom))
        with gr.Row():
            button(Phrase("Show names"), show_names, lambda visit: not visit.shows_names)
            button(Phrase("Hide names"), hide_names, lambda visit: visit.shows_names)
            button(Phrase("Close to new students"), close_class, lambda visit: classroom.is_open)
            button(Phrase("Open to new students"), open_class, lambda visit: not classroom.is_open)
        screen.html("roster", lambda visit: roster(classroom, visits.present(), visit.shows_names))
        screen.html("census", lambda visit: _model_use(classroom))
        with gr.Row():
            button(Phrase("Renew everybody's calls"), renew_calls, lambda visit: True)
            screen.button(Phrase("Download the results"), "ak.download('results.csv')", size="sm")
        screen.html("earlier-classes", lambda visit: _earlier_classes(classroom))


def _model_use(classroom: Classroom) -> str:
    queue = classroom.model_queue
    counts = gettext(
        "Joined {joined} · Calls waiting {waiting} · Live calls made {made}, up to {cap} each",
        joined=len(classroom.students),
        waiting=queue.calls_waiting,
        made=queue.calls_made,
        cap=queue.cap,
    )
    if queue.has_model:
        notice = gettext("Live calls left for the class: {count}", count=queue.total_left)
    else:
        notice = gettext("No live model: students can play the examples, and be the model.")
    with advice_for("terminal"):  # the class's model is set in .env, and not on the page
        problem = alert(adapt_message(queue.problem))
    if classroom.course_site:
        problem = f" {muted(translate(classroom.course_site.problem))}{problem}"
    return f"{counts} · {muted(notice)}{course_link(classroom)}{problem}"


def _earlier_classes(classroom: Classroom) -> str:
    if not classroom.earlier_classes:
        return ""
    rows = []
    for number, (date, earlier) in enumerate(classroom.earlier_classes):
        summary = gettext(
            "{date} · Students {students} · Questions {questions}",
            date=date,
            students=len(earlier.students),
            questions=len(earlier.polls.all),
        )
        label = gettext("Download the results")
        rows.append(
            f'<li>{summary} <button data-download="results_{number}.csv">{label}</button></li>'
        )
    return folded(gettext("Earlier classes"), f"<ul>{''.join(rows)}</ul>")
