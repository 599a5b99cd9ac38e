"""The teacher's view of the class: how to join, who is here, and the queue for the model."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.joining import invitation
from agentkit.classroom.model_queue import class_model
from agentkit.classroom.roster import name_of, roster
from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.preferences import Preferences
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.views.advice import adapt_message, advice_for
from agentkit.views.markup import alert, folded, muted


def add(screen: Screen, visits: Visits, classroom: Classroom) -> None:
    # Only the teacher can open this drawer, but anybody can send a press, so each action checks.

    def open_or_close(visit: Visit) -> None:
        if visit.is_teacher:
            classroom.is_open = not classroom.is_open

    def renew_calls(visit: Visit) -> None:
        if visit.is_teacher:
            classroom.model_queue.renew()

    def show_or_hide_names(visit: Visit) -> None:
        visit.drafts.set("names", not _shows_names(visit))

    def project(visit: Visit, number: int) -> None:
        """Show a copy of a student's run, with no tool that the student could not have had."""
        if not visit.is_teacher or visit.is_watching:
            return
        student = classroom.student_numbered(number)
        player = student.workspace.shown if student else None
        if not (student and player):
            raise ValueError(Phrase("That student has no run on show."))
        student_preferences = Preferences(visit.menu, Drafts(), student)
        teacher_model = visit.preferences.model_for(is_example=False)
        run = open_saved_run(player.run.to_saved(), student_preferences, teacher_model)
        detail = name_of(student) if _shows_names(visit) else ""
        visit.open(run, Phrase("A student's run"), detail=detail)
        visit.close_forms()

    def open_button(visit: Visit) -> Json:
        return {} if classroom.is_open else {"value": gettext("Open to new students")}

    def names_button(visit: Visit) -> Json:
        return {"value": gettext("Hide names")} if _shows_names(visit) else {}

    screen.allow(project)
    screen.html("invitation", lambda visit: invitation(classroom))
    screen.html("census", lambda visit: _model_use(classroom))
    with gr.Row():
        screen.button(Phrase("Close to new students"), open_or_close, draw=open_button, size="sm")
        screen.button(Phrase("Renew everybody's calls"), renew_calls, size="sm")
        screen.button(Phrase("Show names"), show_or_hide_names, draw=names_button, size="sm")
        screen.button(Phrase("Download the results"), "ak.download('results.csv')", size="sm")
    screen.html("roster", lambda visit: roster(classroom, visits.present(), _shows_names(visit)))
    screen.html("earlier-classes", lambda visit: _earlier_classes(classroom))


def _shows_names(visit: Visit) -> bool:
    return bool(visit.drafts["names"])


def _model_use(classroom: Classroom) -> str:
    queue = classroom.model_queue
    counts = gettext(
        "Joined {joined} · Calls waiting {waiting} · Live calls made {made}, up to {cap} each",
        joined=len(classroom.students),
        waiting=queue.calls_waiting,
        made=queue.calls_made,
        cap=queue.cap,
    )
    notice = ""
    if not class_model():
        notice = muted(gettext("No live model: students can play the examples, and be the model."))
    with advice_for("terminal"):  # the class's model is set in .env, and not on the page
        problem = alert(adapt_message(queue.problem))
    return f"{counts}<div>{notice}</div>{problem}"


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
