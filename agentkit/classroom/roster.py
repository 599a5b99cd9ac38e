"""How each student is getting on, and everybody's votes as a spreadsheet."""

from collections import Counter
from collections.abc import Collection

from agentkit.classroom.classroom import Classroom, Student
from agentkit.classroom.polls import Poll
from agentkit.core import Phrase
from agentkit.host.language import gettext, translate
from agentkit.views.markup import escape
from agentkit.views.spreadsheet import as_csv

# The roster is sorted in this order, so that those who need help come first.
STATE_LABELS = {
    "stuck": Phrase("stuck"),
    "at the cap": Phrase("at the cap"),
    "on their own": Phrase("on their own"),
    "following": Phrase("following"),
    "away": Phrase("away"),
}
STUDENT_COLUMNS = ("student", "name")
QUESTION_COLUMNS = ("poll", "question", "task", "after_event", "call")
ANSWER_COLUMNS = ("vote", "own_words", "outcome", "matches")


def state_of(student: Student, present: Collection[Student]) -> str:
    """Return a key of STATE_LABELS. `present` holds the students who have a tab open."""
    if student not in present:
        return "away"
    if student.is_stuck:
        return "stuck"
    if not student.is_alone:
        return "following"
    if student.model.calls_used and not student.model.calls_left:
        return "at the cap"
    if player := student.workspace.shown:
        run = player.run_list.asking
        if run.status == "failed" and run.stop_reason != "interrupted":
            return "stuck"
    return "on their own"


def name_of(student: Student, with_names: bool = True) -> str:
    if student.name and with_names:
        return student.name
    return gettext("Student {number}", number=student.number)


def roster_summary(classroom: Classroom, present: Collection[Student]) -> str:
    """Count the students in each state, in one line."""
    counts = Counter(_states(classroom, present).values())
    return " · ".join(
        f"{translate(label)} {counts[state]}"
        for state, label in STATE_LABELS.items()
        if counts[state]
    )


def roster(classroom: Classroom, present: Collection[Student], with_names: bool) -> str:
    """List the students and their states, as HTML."""
    states = _states(classroom, present)
    order = list(STATE_LABELS)
    rows = []
    for student in sorted(states, key=lambda student: order.index(states[student])):
        state = states[student]
        name = escape(name_of(student, with_names))
        button = ""
        if student.workspace.shown:
            button = f'<button data-project="{student.number}">{gettext("Show their run")}</button>'
        label = translate(STATE_LABELS[state])
        rows.append(f'<li data-state="{state}"><bdi>{name}</bdi> <i>{label}</i> {button}</li>')
    return f"<ul>{''.join(rows)}</ul>"


def results(classroom: Classroom) -> str:
    """Return CSV text with a row for each student and poll, whether or not the student voted."""
    rows: list[list[object]] = [[*STUDENT_COLUMNS, *QUESTION_COLUMNS, *ANSWER_COLUMNS]]
    for student in list(classroom.students.values()):
        who: list[object] = [student.number, name_of(student)]
        for poll in classroom.polls.all:
            question = [poll.number, gettext(poll.question), poll.task, poll.seq, poll.call]
            rows.append([*who, *question, *_answer_cells(student, poll)])
        if not classroom.polls.all:  # the sheet still says who was there
            rows.append([*who, *("" for _ in QUESTION_COLUMNS + ANSWER_COLUMNS)])
    return as_csv(rows)


def _answer_cells(student: Student, poll: Poll) -> list[object]:
    vote = poll.votes.get(str(student.number), "")
    comment = poll.words.get(str(student.number), "")
    matches = int(vote == poll.outcome) if vote and poll.outcome else ""
    return [gettext(vote), comment, gettext(poll.outcome), matches]


def _states(classroom: Classroom, present: Collection[Student]) -> dict[Student, str]:
    students = list(classroom.students.values())  # a copy, since another thread may add one
    return {student: state_of(student, present) for student in students}
