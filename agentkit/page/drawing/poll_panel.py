"""A question to the class, on the projector and on every phone: the vote, the tally, the reveal."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.polls import MAX_COMMENT_CHARS, Poll
from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views.markup import escape, folded, muted, verbatim


def add(screen: Screen, classroom: Classroom) -> None:
    def can_vote(visit: Visit) -> bool:
        return bool(visit.student and (poll := classroom.polls.shown) and poll.is_open)

    def vote(visit: Visit, choice: str) -> None:
        number, _, option = choice.partition(":")
        if visit.student and number.isdecimal():
            classroom.polls.vote(int(number), visit.student.number, option)
            classroom.save()

    def send_words(visit: Visit, words: str) -> None:
        if visit.student:
            classroom.polls.vote(len(classroom.polls.all), visit.student.number, words=words)
            classroom.save()

    def options(visit: Visit) -> Json:
        poll, student = classroom.polls.all[-1], str(visit.student and visit.student.number)
        return {
            "label": gettext("Your vote"),
            "choices": [(gettext(option), f"{poll.number}:{option}") for option in poll.options],
            "value": f"{poll.number}:{poll.votes[student]}" if student in poll.votes else None,
        }

    def words(visit: Visit) -> Json:
        draft = visit.drafts.suggest("words", "", len(classroom.polls.all))
        return {"value": draft, "placeholder": gettext("In your own words, if you like")}

    def go_on_with_poll(visit: Visit) -> None:
        if visit.is_teacher and not classroom.polls.close():
            classroom.polls.dismiss()

    def teachers_button(visit: Visit) -> Json:
        label = (
            gettext("Show the tally") if classroom.polls.all[-1].is_open else gettext("Put it away")
        )
        return {"visible": visit.is_teacher, "value": label}

    panel = gr.Column(visible=False, elem_id="poll", elem_classes="ak-question")
    with screen.visible_when(is_shown, panel):
        screen.html("asked", lambda visit: _asked(classroom.polls.all[-1], classroom, visit))
        with screen.visible_when(can_vote, gr.Column(visible=False)):
            ballot = screen.show(gr.Radio([], interactive=True, container=False), options)
            screen.on(ballot.input, vote, ballot)
            with gr.Row():
                box = screen.textbox(
                    "words",
                    "In your own words, if you like",
                    words,
                    container=False,
                    max_lines=1,
                    max_length=MAX_COMMENT_CHARS,
                )
                screen.button("Send", send_words, box)
            screen.on(box.submit, send_words, box)
        screen.button("Show the tally", go_on_with_poll, draw=teachers_button)


def is_shown(visit: Visit) -> bool:
    """Everybody votes. The result makes way for a run of one's own, and for the roster."""
    if not (poll := visit.classroom and visit.classroom.polls.shown):
        return False
    return poll.is_open or visit.is_following or (visit.is_teacher and visit.drawer != "class")


def ask_the_class(visit: Visit) -> None:
    if visit.classroom and visit.is_teacher:
        visit.close_forms()
        player = visit.start_if_needed()
        player.pause()
        if not player.presses.wait(1):
            raise ValueError(gettext("A step is under way. Ask when it has ended."))
        visit.classroom.polls.ask(player)


def _asked(poll: Poll, classroom: Classroom, visit: Visit) -> str:
    shown = f"<h2>{gettext(poll.question)}</h2>{verbatim(poll.call, code=True) * bool(poll.call)}"
    if not poll.is_open:
        return shown + _tally(poll) + (_own_words(poll) if visit.is_teacher else "")
    if visit.student:
        receipt = _receipt(poll, classroom, str(visit.student.number))
        return f'{shown}<div role="status">{muted(receipt)}</div>'
    # The tally waits, or the late would vote as the early did.
    count = gettext(
        "Answered: {count} of {joined}",
        count=len({*poll.votes, *poll.words}),
        joined=len(classroom.students),
    )
    return f"{shown}<p>{' · '.join(map(gettext, poll.options))}</p><p><b>{count}</b></p>"


def _receipt(poll: Poll, classroom: Classroom, student: str) -> str:
    """Tell a student what they answered. It is called counted only once it is on disk."""

    def answer_in(poll: Poll) -> str:
        parts = [gettext(poll.votes.get(student, "")), poll.words.get(student, "")]
        return " · ".join(filter(None, parts))

    if not (answer := answer_in(poll)):
        return ""
    if any(
        each.number == poll.number and answer_in(each) == answer for each in classroom.stored_polls
    ):
        return gettext("Counted: {vote}", vote=answer)
    return gettext("Received, but not saved yet: {vote}", vote=answer)


def _tally(poll: Poll) -> str:
    tally, rows = poll.tally, []
    for option in poll.options:
        if tally[option] or option == poll.outcome or len(poll.options) == 2:
            came_true = f" ✓ {gettext('what happened')}" * (option == poll.outcome)
            share = tally[option] / max(tally.total(), 1)
            bar = f'<meter aria-hidden="true" value="{share:.2f}"></meter>'
            rows.append(
                f"<span>{escape(gettext(option))}</span>{bar}<b>{tally[option]}{came_true}</b>"
            )
    return f'<div class="ak-tally">{"".join(rows) or gettext("Nobody voted.")}</div>'


def _own_words(poll: Poll) -> str:
    """Unnamed, and folded: nobody has read them yet, and this is the projector."""
    title = gettext("In their own words: {count}", count=len(poll.words))
    return folded(title, "".join(map(verbatim, sorted(poll.words.values())))) * bool(poll.words)
