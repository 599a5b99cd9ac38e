"""A poll, on the projector and on every phone: first the vote, then the tally, then the outcome."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.polls import MAX_COMMENT_CHARS, Poll
from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views.markup import escape, folded, muted, verbatim

COMMENT_LABEL = Phrase("In your own words, if you like")


def add(screen: Screen, classroom: Classroom) -> None:
    polls = classroom.polls

    def can_vote(visit: Visit) -> bool:
        return visit.student is not None and polls.is_voting

    def vote(visit: Visit, choice: str) -> None:
        # A choice names its poll, so that a late vote cannot count for the next one.
        number, _, option = choice.partition(":")
        if visit.student and number.isdecimal():
            polls.vote(int(number), visit.student.number, option)
            classroom.save()

    def send_words(visit: Visit, comment: str) -> None:
        if visit.student:
            polls.vote(len(polls.all), visit.student.number, comment=comment)
            classroom.save()

    def go_on_with_poll(visit: Visit) -> None:
        if not visit.is_teacher:
            return
        if polls.is_voting:
            polls.close()
        else:
            polls.dismiss()

    def options(visit: Visit) -> Json:
        assert visit.student
        poll = polls.all[-1]
        chosen = poll.votes.get(str(visit.student.number))
        return {
            "label": gettext("Your vote"),
            "choices": [(gettext(option), f"{poll.number}:{option}") for option in poll.options],
            "value": f"{poll.number}:{chosen}" if chosen else None,
        }

    def comment_box(visit: Visit) -> Json:
        draft = visit.drafts.suggest("words", "", len(polls.all))  # empty again for each poll
        return {"value": draft, "placeholder": translate(COMMENT_LABEL)}

    def teacher_button(visit: Visit) -> Json:
        label = gettext("Show the tally") if polls.all[-1].is_open else gettext("Put it away")
        return {"visible": visit.is_teacher, "value": label}

    panel = gr.Column(visible=False, elem_id="poll", elem_classes="ak-question")
    with screen.visible_when(is_shown, panel):
        screen.html("asked", lambda visit: _poll_html(polls.all[-1], classroom, visit))
        with screen.visible_when(can_vote, gr.Column(visible=False)):
            ballot = screen.show(gr.Radio([], interactive=True, container=False), options)
            screen.on(ballot.input, vote, ballot)
            with gr.Row():
                box = screen.textbox(
                    "words",
                    COMMENT_LABEL,
                    comment_box,
                    container=False,
                    max_lines=1,
                    max_length=MAX_COMMENT_CHARS,
                )
                screen.button(Phrase("Send"), send_words, box)
            screen.on(box.submit, send_words, box)
        screen.button(Phrase("Show the tally"), go_on_with_poll, draw=teacher_button)


def is_shown(visit: Visit) -> bool:
    """Show an open poll to everybody. Its tally makes way for one's own run and for the roster."""
    poll = visit.classroom.polls.shown if visit.classroom else None
    if not poll:
        return False
    return poll.is_open or visit.is_following or (visit.is_teacher and visit.drawer != "class")


def ask_the_class(visit: Visit) -> None:
    if visit.classroom and visit.is_teacher:
        visit.close_forms()
        player = visit.start_if_needed()
        player.pause()
        if not player.presses.wait(1):
            raise ValueError(Phrase("A step is under way. Ask when it has ended."))
        visit.classroom.polls.ask(player)


def _poll_html(poll: Poll, classroom: Classroom, visit: Visit) -> str:
    question = f"<h2>{gettext(poll.question)}</h2>"
    if poll.call:
        question += verbatim(poll.call, code=True)
    if not poll.is_open:
        comments = _comments(poll) if visit.is_teacher else ""
        return question + _tally(poll) + comments
    if visit.student:
        receipt = _receipt(poll, classroom, str(visit.student.number))
        return f'{question}<div role="status">{muted(receipt)}</div>'
    # The projector shows no tally yet, or those who vote late would copy those who voted early.
    options = " · ".join(gettext(option) for option in poll.options)
    count = gettext(
        "Answered: {count} of {joined}",
        count=len({*poll.votes, *poll.words}),
        joined=len(classroom.students),
    )
    return f"{question}<p>{options}</p><p><b>{count}</b></p>"


def _receipt(poll: Poll, classroom: Classroom, student: str) -> str:
    """Tell a student what they answered. It is called counted only once it is on disk."""

    def answer_in(poll: Poll) -> str:
        parts = [gettext(poll.votes.get(student, "")), poll.words.get(student, "")]
        return " · ".join(part for part in parts if part)

    answer = answer_in(poll)
    if not answer:
        return ""
    for stored in classroom.stored_polls:
        if stored.number == poll.number and answer_in(stored) == answer:
            return gettext("Counted: {vote}", vote=answer)
    return gettext("Received, but not saved yet: {vote}", vote=answer)


def _tally(poll: Poll) -> str:
    tally = poll.tally
    rows = []
    for option in poll.options:
        # An option with no votes is left out, unless it came true or is one of only two.
        if tally[option] or option == poll.outcome or len(poll.options) == 2:
            mark = f" ✓ {gettext('what happened')}" if option == poll.outcome else ""
            share = tally[option] / max(tally.total(), 1)
            bar = f'<meter aria-hidden="true" value="{share:.2f}"></meter>'
            rows.append(f"<span>{escape(gettext(option))}</span>{bar}<b>{tally[option]}{mark}</b>")
    return f'<div class="ak-tally">{"".join(rows) or gettext("Nobody voted.")}</div>'


def _comments(poll: Poll) -> str:
    """Draw the comments folded and without names: this is the projector, and they are unread."""
    if not poll.words:
        return ""
    title = gettext("In their own words: {count}", count=len(poll.words))
    return folded(title, "".join(verbatim(comment) for comment in sorted(poll.words.values())))
