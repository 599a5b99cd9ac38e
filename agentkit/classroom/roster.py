"""Who is in the class and how they are getting on; and their votes, as a sheet."""

from collections import Counter
from collections.abc import Collection

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Student
from agentkit.host.language import gettext
from agentkit.views.markup import escape
from agentkit.views.spreadsheet import as_csv

STATES = ("stuck", "at the cap", "on their own", "following", "away")  # those who need help first
COLUMNS = "student name poll question task after_event call vote own_words outcome matches"


def state_of(student: Student, classroom: Classroom, present: Collection[Student | None]) -> str:
    if student not in present:
        return "away"
    if student.is_stuck:
        return "stuck"
    if not student.is_alone:
        return "following"
    if classroom.model_queue.calls_used[student] and not classroom.model_queue.calls_left(student):
        return "at the cap"
    run = player.run_list.asking if (player := classroom.workspace_of(student).shown) else None
    has_failed = run and run.status == "failed" and run.stop_reason != "interrupted"
    return "stuck" if has_failed else "on their own"


def name_of(student: Student, is_named: bool = True) -> str:
    return (
        student.name
        if student.name and is_named
        else gettext("Student {number}", number=student.number)
    )


def roster_summary(classroom: Classroom, present: Collection[Student | None]) -> str:
    counts = Counter(
        state_of(student, classroom, present) for student in list(classroom.students.values())
    )
    return " · ".join(f"{gettext(state)} {counts[state]}" for state in STATES if counts[state])


def roster(classroom: Classroom, present: Collection[Student | None], with_names: bool) -> str:
    states = {
        student: state_of(student, classroom, present)
        for student in list(classroom.students.values())
    }
    rows = []
    for student in sorted(states, key=lambda student: STATES.index(states[student])):
        name = escape(name_of(student, with_names))
        show = f'<button data-project="{student.number}">{gettext("Show their run")}</button>'
        rows.append(
            f'<li data-state="{states[student]}"><bdi>{name}</bdi> <i>{gettext(states[student])}</i> '
            f"{show * bool(classroom.workspace_of(student).shown)}</li>"
        )
    return f"<ul>{''.join(rows)}</ul>"


def results(classroom: Classroom) -> str:
    """A row for each student and poll, whether they voted or not."""
    rows: list[list[object]] = [[*COLUMNS.split()]]
    for student in list(classroom.students.values()):
        who: list[object] = [student.number, name_of(student)]
        for poll in classroom.polls.all:
            vote, words = (each.get(str(student.number), "") for each in (poll.votes, poll.words))
            matches = int(vote == poll.outcome) if vote and poll.outcome else ""
            asked = [poll.number, gettext(poll.question), poll.task, poll.seq, poll.call]
            rows.append([*who, *asked, gettext(vote), words, gettext(poll.outcome), matches])
        if not classroom.polls.all:
            rows.append(who + [""] * (len(rows[0]) - len(who)))
    return as_csv(rows)
