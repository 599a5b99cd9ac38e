"""How each student is getting on, and everybody's votes as a spreadsheet."""

from collections import Counter
from collections.abc import Collection

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Student
from agentkit.classroom.model_queue import NO_CALLS_LEFT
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
NOT_KNOWN = Phrase("not known")  # the outcome of a poll whose run has not gone on


def state_of(student: Student, present: Collection[Student]) -> str:
    """Return a key of STATE_LABELS. `present` holds the students who have a tab open."""
    is_working = student.is_alone or student.is_in_a_notebook
    is_at_the_cap = is_working and not student.model.calls_left and _wants_calls(student)
    # A student who waits for help puts their phone down, so this comes before "away".
    if student.is_stuck or (student.is_alone and not is_at_the_cap and _has_failed(student)):
        return "stuck"
    if student not in present:
        return "away"
    if is_at_the_cap:
        return "at the cap"
    return "on their own" if is_working else "following"


def _wants_calls(student: Student) -> bool:
    has_asked = student.model.calls_used or student.is_in_a_notebook
    return bool(has_asked) or _failure_of(student) == NO_CALLS_LEFT


def _has_failed(student: Student) -> bool:
    return _failure_of(student) not in ("", NO_CALLS_LEFT)


def _failure_of(student: Student) -> str:
    """Return the id of the message with which a student's run has failed, if it has."""
    player = student.workspace.shown
    run = player.run_list.asking if player else None
    if not run or run.status != "failed" or run.stop_reason == "interrupted":
        return ""
    message = run.events[-1].text
    return message.template if isinstance(message, Phrase) else str(message)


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
    """Draw a row for each state, in which each student is a button that opens their details."""
    states = _states(classroom, present)
    rows = []
    for state, label in STATE_LABELS.items():
        buttons = [
            _student_button(student, student in present, with_names)
            for student in states
            if states[student] == state
        ]
        if buttons:
            heading = f"<b>{translate(label)}</b>"
            rows.append(f'<li data-state="{state}">{heading}{"".join(buttons)}</li>')
    return f"<ul>{''.join(rows)}</ul>" if rows else ""


def _student_button(student: Student, is_present: bool, with_names: bool) -> str:
    text = str(student.number)
    label = name_of(student, with_names=False)
    if student.name and with_names:
        text += f" <bdi>{escape(student.name)}</bdi>"
        label += f", {student.name}"
    attributes = f'data-press="look_at_student" data-values="[{student.number}]"'
    if not is_present:
        label += f", {translate(STATE_LABELS['away'])}"
        attributes += " data-away"
    return f'<button {attributes} aria-label="{escape(label)}">{text}</button>'


def results(classroom: Classroom) -> str:
    """Return CSV text with a row for each student and poll, whether or not the student voted."""
    rows: list[list[object]] = [[*STUDENT_COLUMNS, *QUESTION_COLUMNS, *ANSWER_COLUMNS, "removed"]]
    with classroom.seats_lock:
        removed = [student for _, student in classroom.removed]
        students = [*classroom.students.values(), *removed]
    for student in sorted(students, key=lambda student: student.number):
        who: list[object] = [student.number, name_of(student)]
        mark = 1 if student in removed else ""
        for poll in classroom.polls.all:
            question = [poll.number, gettext(poll.question), poll.task, poll.seq, poll.call]
            rows.append([*who, *question, *_answer_cells(student, poll), mark])
        if not classroom.polls.all:  # the sheet still says who was there
            rows.append([*who, *("" for _ in QUESTION_COLUMNS + ANSWER_COLUMNS), mark])
    return as_csv(rows)


def _answer_cells(student: Student, poll: Poll) -> list[object]:
    vote = poll.votes.get(str(student.number), "")
    comment = poll.words.get(str(student.number), "")
    matches = int(vote == poll.outcome) if vote and poll.outcome else ""
    return [gettext(vote), comment, gettext(poll.outcome or NOT_KNOWN), matches]


def _states(classroom: Classroom, present: Collection[Student]) -> dict[Student, str]:
    students = list(classroom.students.values())  # a copy, since another thread may add one
    return {student: state_of(student, present) for student in students}
