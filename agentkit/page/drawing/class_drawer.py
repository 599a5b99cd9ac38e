"""The teacher's view of the class: how to join, who is here, and the queue for the model."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.joining import invitation
from agentkit.classroom.model_queue import class_model
from agentkit.classroom.roster import name_of, roster
from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.preferences import Preferences
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.views.advice import for_here, read_in
from agentkit.views.markup import alert, folded, muted


def add(screen: Screen, visits: Visits, classroom: Classroom) -> None:
    """Only the teacher can open this drawer, but anybody can send a press."""

    def census(visit: Visit) -> str:
        counts = gettext(
            "Joined {joined} · Calls waiting {waiting} · Live calls made {made}, up to {cap} each",
            joined=len(classroom.students),
            waiting=classroom.model_queue.waiting,
            made=classroom.model_queue.calls_made,
            cap=classroom.model_queue.cap,
        )
        lack = gettext("No live model: students can play the examples, and be the model.")
        with read_in("terminal"):  # the class's model is set in .env, and not on the page
            problem = alert(for_here(classroom.model_queue.problem))
        return f"{counts}<div>{muted(lack) * (not class_model()[0])}</div>{problem}"

    def open_or_close(visit: Visit) -> None:
        if visit.is_teacher:
            classroom.is_open = not classroom.is_open

    def renew_calls(visit: Visit) -> None:
        if visit.is_teacher:
            classroom.model_queue.renew()

    def show_or_hide_names(visit: Visit) -> None:
        visit.drafts.set("names", not visit.drafts["names"])

    def project(visit: Visit, number: int) -> None:
        """A copy, with no tool that the student could not have had."""
        if not visit.is_teacher or visit.is_watching:
            return
        if not (
            (student := classroom.student_numbered(number))
            and (theirs := classroom.workspace_of(student).shown)
        ):
            raise ValueError(gettext("That student has no run on show."))
        allowed = Preferences(visit.menu, Drafts(), student)
        run = open_saved_run(theirs.run.to_saved(), allowed, visit.preferences.model_for(False))
        visit.open(run, "A student's run", detail=name_of(student) * bool(visit.drafts["names"]))
        visit.close_forms()

    def door(visit: Visit) -> Json:
        return {
            "value": gettext(
                "Close to new students" if classroom.is_open else "Open to new students"
            )
        }

    def names(visit: Visit) -> Json:
        return {"value": gettext("Hide names") if visit.drafts["names"] else gettext("Show names")}

    screen.allow(project)
    screen.html("invitation", lambda visit: invitation(classroom))
    screen.html("census", census)
    with gr.Row():
        screen.button("Close to new students", open_or_close, draw=door, size="sm")
        screen.button("Renew everybody's calls", renew_calls, size="sm")
        screen.button("Show names", show_or_hide_names, draw=names, size="sm")
        screen.button("Download the results", "ak.download('results.csv')", size="sm")
    screen.html("roster", lambda v: roster(classroom, visits.present(), bool(v.drafts["names"])))
    screen.html("earlier-classes", lambda visit: _earlier_classes(classroom))


def _earlier_classes(classroom: Classroom) -> str:
    if not classroom.earlier_classes:
        return ""
    rows = []
    for number, (date, earlier) in enumerate(classroom.earlier_classes):
        about = gettext(
            "{date} · Students {students} · Questions {questions}",
            date=date,
            students=len(earlier.students),
            questions=len(earlier.polls.all),
        )
        label = gettext("Download the results")
        rows.append(
            f'<li>{about} <button data-download="results_{number}.csv">{label}</button></li>'
        )
    return folded(gettext("Earlier classes"), f"<ul>{''.join(rows)}</ul>")
