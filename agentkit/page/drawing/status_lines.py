"""The lines under the trace: a problem or a download, and how the class is getting on.

Each warning is drawn from the present state, so it goes as soon as it stops being true.
"""

from functools import partial

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.joining import course_link
from agentkit.classroom.members import Student
from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.classroom.roster import name_of, roster_summary
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes
from agentkit.views.advice import adapt_message
from agentkit.views.markup import alert, escape, muted


def add(screen: Screen, visits: Visits) -> None:
    screen.html("activity", _activity)
    screen.html("glance", partial(_class_summary, visits))


def _activity(visit: Visit) -> str:
    """Draw the line under the trace: a problem or a download, and a student's use of the model."""
    html = alert(adapt_message(visit.problem))
    if not html and visit.player and not visit.is_following:
        html = panes.activity(visit.player)
    if visit.is_browsing and visit.browsing.is_untouched and not visit.problem:
        html += " " + muted(gettext("Step shows it one event at a time."))
    if visit.member:
        html += alert(translate(visit.member.restore_problem))
    if visit.student and visit.classroom:
        html += _student_status(visit, visit.student, visit.classroom.model_queue)
        html += course_link(visit.classroom)
    if visit.demo and visit.preferences.guest:
        html += _demo_status(visit.preferences.guest.model, visit.demo.model_queue)
    return html


def _demo_status(model: QueuedModel, queue: ModelQueue) -> str:
    if not queue.total_cap:
        calls = gettext("This demo has no live model. The examples play, and you can be the model.")
    elif not model.calls_left:
        calls = gettext("No live calls are left. The examples play, and you can be the model.")
    else:
        calls = gettext(
            "Live calls left: {count}. A live call sends your text to this demo's model.",
            count=model.calls_left,
        )
    return _place_in_queue(model) + muted(calls)


def _place_in_queue(model: QueuedModel) -> str:
    ahead = model.calls_ahead
    if ahead is None:
        return ""
    wait = gettext("Waiting for your turn at the model. Calls ahead: {count}.", count=ahead)
    return f'<div><b role="status">{wait}</b></div>'


def _student_status(visit: Visit, student: Student, queue: ModelQueue) -> str:
    number = f'<b id="own-number">{name_of(student, with_names=False)}</b>'
    if visit.is_following:
        following = gettext("You are following your teacher's run.")
        return f"{number} · {muted(following)}"
    html = ""
    if student.save_problem:
        html += alert(gettext("Your work is not saved. To keep a run, download it under Keep."))
    html += _place_in_queue(student.model)
    privacy = gettext("Your teacher can see this run.")
    return f"{html}{number} · {muted(_calls_left(student, queue))} · {muted(privacy)}"


def _calls_left(student: Student, queue: ModelQueue) -> str:
    if not queue.has_model:
        return gettext(
            "This class has no live model. The examples still play, and you can be the model."
        )
    count = gettext("Live calls left: {count}", count=student.model.calls_left)
    if not queue.total_left:
        reason = gettext(
            "The class has used all its live calls. "
            "The examples still play, and you can be the model."
        )
    elif not student.model.calls_left:
        reason = gettext(
            "You have used all your live calls. The examples still play, and you can be the model."
        )
    else:
        return count
    return f"{count} · {reason}"


def _class_summary(visits: Visits, visit: Visit) -> str:
    """Tell the teacher how the students are getting on, and what needs the teacher's attention."""
    classroom = visit.classroom
    if not (classroom and visit.is_teacher):
        return ""
    warnings = "".join(alert(warning) for warning in _warnings(classroom))
    return warnings + _author(visits, visit) + roster_summary(classroom, visits.present())


def _warnings(classroom: Classroom) -> list[str]:
    warnings = []
    if classroom.save_problem:
        warnings.append(
            gettext(
                "The class cannot be saved: {cause}. "
                "Download the results now, in the Class drawer.",
                cause=_as_clause(classroom.save_problem),
            )
        )
    members = [classroom.teacher, *classroom.students.values()]
    causes = [member.save_problem for member in members if member.save_problem]
    if causes and not classroom.save_problem:
        warning = gettext("Some runs cannot be saved: {cause}.", cause=_as_clause(causes[0]))
        warnings.append(warning)
    queue = classroom.model_queue
    if queue.problem:
        warnings.append(gettext("The class's model is failing. The Class drawer says why."))
    if queue.total_used and not queue.total_left:
        warnings.append(
            gettext("The class has used all its live calls. Renew them in the Class drawer.")
        )
    return warnings


def _as_clause(message: str) -> str:
    return translate(message).rstrip(".。")


def _author(visits: Visits, visit: Visit) -> str:
    """Say whose run is on the projector. This is the teacher's page, and only with names shown."""
    if not (visit.classroom and visit.player and visit.shows_names):
        return ""
    student = visit.classroom.student_numbered(visits.class_runs.author_of(visit.player.run))
    if not student:
        return ""
    name = f"<bdi>{escape(name_of(student))}</bdi>"
    return f"<div><b>{gettext('A copy of the run of {name}', name=name)}</b></div>"
