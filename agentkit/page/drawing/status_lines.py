"""The lines under the trace: a problem or a download, and how the class is getting on."""

from functools import partial

from agentkit.classroom.roster import roster_summary
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.player import panes
from agentkit.views.advice import adapt_message
from agentkit.views.markup import alert, muted


def add(screen: Screen, visits: Visits) -> None:
    screen.html("activity", _activity)
    screen.html("glance", partial(_class_summary, visits))


def _activity(visit: Visit) -> str:
    """Draw the line under the trace: a problem or a download, and a student's use of the model."""
    html = alert(adapt_message(visit.problem))
    if visit.is_following:
        return html or muted(gettext("You are following your teacher's run."))
    if not html and visit.player:
        html = panes.activity(visit.player)
    if visit.student:
        model = visit.student.model
        if (ahead := model.calls_ahead) is not None:
            wait = gettext("Waiting for your turn at the model. Calls ahead: {count}.", count=ahead)
            html += f'<b role="status">{wait}</b> '
        html += muted(gettext("Live calls left: {count}", count=model.calls_left))
        html += " · " + muted(gettext("Your teacher can see this run."))
    return html


def _class_summary(visits: Visits, visit: Visit) -> str:
    """Tell the teacher how the students are getting on, and whether saving the class fails."""
    classroom = visit.classroom
    if not (classroom and visit.is_teacher):
        return ""
    summary = roster_summary(classroom, visits.present())
    if not classroom.save_problem:
        return summary
    warning = gettext(
        "The class cannot be saved: {cause}. Download the results now, in the Class drawer.",
        cause=translate(classroom.save_problem).rstrip(".。"),
    )
    return alert(warning) + summary
