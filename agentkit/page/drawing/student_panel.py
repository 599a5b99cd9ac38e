"""One student, in the Class drawer. The teacher reads their run here, and no phone shows it."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Student
from agentkit.classroom.roster import STATE_LABELS, name_of, state_of
from agentkit.core import Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes
from agentkit.views.markup import escape, muted, verbatim

STUDENTS_RUN = Phrase("A student's run")


def add(screen: Screen, visits: Visits, classroom: Classroom) -> None:
    # Only the teacher can open this drawer, but anybody can send a press, so each action checks.

    def look_at_student(visit: Visit, number: int) -> None:
        """Open a student's details, or with 0 go back to the roster."""
        if visit.is_teacher:
            visit.drawer = "class"
            visit.looking_at = number

    def project(visit: Visit, number: int) -> None:
        """Show the class a copy of a student's run. The copy never holds their name."""
        if not visit.is_teacher or visit.is_watching:
            return
        student = classroom.student_numbered(number)
        player = student.workspace.shown if student else None
        if not player:
            problem = Phrase("That student has no run on show.")
            visit.warn(problem, lambda: not (student and student.workspace.shown))
            return
        model = visit.preferences.model_for(is_example=False)
        run = visits.class_runs.copy_for_teacher(player.run.to_saved(), number, model)
        visit.open(run, STUDENTS_RUN)
        visit.close_forms()

    def ask_to_remove(visit: Visit, number: int) -> None:
        visit.looking_at = number if visit.is_teacher else 0
        visit.to_confirm = remove_student.__name__

    def remove_student(visit: Visit, number: int) -> None:
        student = student_of(visit)
        if student and student.number == number and visit.to_confirm:
            visits.remove(student)
        visit.to_confirm = ""

    def header(visit: Visit) -> str:
        student = student_of(visit)
        if not student:
            return ""
        if visit.to_confirm == remove_student.__name__:
            return _removal_question(student, visit)
        return _details(student, visit, visits.present())

    for action in (look_at_student, project, ask_to_remove, remove_student):
        screen.allow(action)
    with screen.visible_when(student_of, gr.Column(elem_id="student", visible=False)):
        screen.html("student-header", header)
        screen.html("student-run", _run)


def student_of(visit: Visit) -> Student | None:
    """Return the student whom the teacher is looking at in this tab."""
    if visit.classroom and visit.is_teacher and visit.looking_at:
        return visit.classroom.student_numbered(visit.looking_at)
    return None


def _details(student: Student, visit: Visit, present: set[Student]) -> str:
    state = state_of(student, present)
    facts = [translate(STATE_LABELS[state])]
    if student not in present and state != "away":
        facts.append(translate(STATE_LABELS["away"]))
    facts.append(gettext("Live calls left: {count}", count=student.model.calls_left))
    buttons = [_button(gettext("All students"), "look_at_student", 0)]
    if student.workspace.shown and not visit.is_watching:
        buttons.append(_button(gettext("Show their run"), "project", student.number))
    buttons.append(_button(gettext("Remove…"), "ask_to_remove", student.number))
    return f"<p>{_title(student, visit)} · {' · '.join(facts)}</p><p>{''.join(buttons)}</p>"


def _removal_question(student: Student, visit: Visit) -> str:
    consequences = gettext(
        "Removing this student stops their runs and withdraws their answer to an open vote. "
        "Their earlier votes stay in the results. This cannot be undone."
    )
    keep = _button(gettext("Keep this student"), "look_at_student", student.number)
    remove = _button(gettext("Remove this student"), "remove_student", student.number)
    return f'<p role="alert">{_title(student, visit)} · {consequences}</p><p>{keep}{remove}</p>'


def _title(student: Student, visit: Visit) -> str:
    title = name_of(student, with_names=False)
    if visit.shows_names and student.name:
        title += f" <bdi>{escape(student.name)}</bdi>"
    return f"<b>{title}</b>"


def _button(label: str, action: str, number: int) -> str:
    return f'<button data-press="{action}" data-values="[{number}]">{label}</button>'


def _run(visit: Visit) -> str:
    student = student_of(visit)
    if not student:
        return ""
    player = student.workspace.shown
    typed = student.choices.task if student.choices and student.is_alone else ""
    task = muted(gettext("In their Task box:")) + verbatim(typed) if typed else ""
    if not player:
        return f"<p>{gettext('That student has no run on show.')}</p>{task}"
    notice = muted(gettext("This is only on your page. The class still sees your run."))
    return f"<p>{notice}</p>{panes.trace(player)}{panes.activity(player)}{task}"
