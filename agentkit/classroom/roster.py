"""Who is in the class and how they are getting on; and their votes, as a sheet."""

from collections import Counter
from collections.abc import Collection

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Seat
from agentkit.host.language import gettext
from agentkit.views.markup import escape
from agentkit.views.spreadsheet import as_csv

STATES = ("stuck", "at the cap", "on their own", "following", "away")  # those who need help first
COLUMNS = "student name poll question task after_event call vote own_words outcome matches"


def state_of(seat: Seat, room: Classroom, present: Collection[Seat | None]) -> str:
    if seat not in present:
        return "away"
    if seat.is_stuck:
        return "stuck"
    if not seat.is_alone:
        return "following"
    if room.turns.used[seat] and not room.turns.calls_left(seat):
        return "at the cap"
    run = player.run_list.asking if (player := room.desk_of(seat).shown) else None
    has_failed = run and run.status == "failed" and run.stop_reason != "interrupted"
    return "stuck" if has_failed else "on their own"


def name_of(seat: Seat, is_named: bool = True) -> str:
    return seat.name if seat.name and is_named else gettext("Student {number}", number=seat.number)


def at_a_glance(room: Classroom, present: Collection[Seat | None]) -> str:
    counts = Counter(state_of(seat, room, present) for seat in list(room.seats.values()))
    return " · ".join(f"{gettext(state)} {counts[state]}" for state in STATES if counts[state])


def roster(room: Classroom, present: Collection[Seat | None], with_names: bool) -> str:
    states = {seat: state_of(seat, room, present) for seat in list(room.seats.values())}
    rows = []
    for seat in sorted(states, key=lambda seat: STATES.index(states[seat])):
        name = escape(name_of(seat, with_names))
        show = f'<button data-project="{seat.number}">{gettext("Show their run")}</button>'
        rows.append(
            f'<li data-state="{states[seat]}"><bdi>{name}</bdi> <i>{gettext(states[seat])}</i> '
            f"{show * bool(room.desk_of(seat).shown)}</li>"
        )
    return f"<ul>{''.join(rows)}</ul>"


def results(room: Classroom) -> str:
    """A row for each student and poll, whether they voted or not."""
    rows: list[list[object]] = [[*COLUMNS.split()]]
    for seat in list(room.seats.values()):
        who: list[object] = [seat.number, name_of(seat)]
        for poll in room.polls.all:
            vote, words = (each.get(str(seat.number), "") for each in (poll.votes, poll.words))
            matches = int(vote == poll.outcome) if vote and poll.outcome else ""
            asked = [poll.number, gettext(poll.question), poll.task, poll.seq, poll.call]
            rows.append([*who, *asked, gettext(vote), words, gettext(poll.outcome), matches])
        if not room.polls.all:
            rows.append(who + [""] * (len(rows[0]) - len(who)))
    return as_csv(rows)
