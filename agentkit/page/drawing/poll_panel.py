"""A poll, on the projector and on every phone: first the vote, then the tally, then the outcome."""

import gradio as gr

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.polls import MAX_COMMENT_CHARS, Poll
from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views.markup import escape, folded, muted, shorten, verbatim

COMMENT_LABEL = Phrase("In your own words, if you like")
MAX_TASK_CHARS = 80


def add(screen: Screen, classroom: Classroom) -> None:
    polls = classroom.polls

    def can_vote(visit: Visit) -> bool:
        return visit.student is not None and polls.is_voting

    def answer(visit: Visit, number: str, option: str = "", comment: str = "") -> None:
        # An answer names its poll, so that one from a phone that slept cannot count for the next.
        if not (visit.student and number.isdecimal()):
            return
        if polls.vote(int(number), visit.student.number, option, comment):
            classroom.save()
        else:
            asked = len(polls.all)
            problem = Phrase("Your answer was not counted, because that vote had closed.")
            visit.warn(problem, lambda: len(polls.all) == asked)

    def vote(visit: Visit, choice: str) -> None:
        number, _, option = choice.partition(":")
        answer(visit, number, option)

    def send_words(visit: Visit, comment: str, number: str) -> None:
        answer(visit, number, comment=comment)

    def show_tally(visit: Visit) -> None:
        if visit.is_teacher:
            polls.close()
            visit.close_forms()

    def put_poll_away(visit: Visit) -> None:
        if visit.is_teacher:
            polls.put_away()
        else:
            visit.closed_poll = len(polls.all)

    def return_to_poll(visit: Visit) -> None:
        poll = polls.shown
        if visit.is_teacher and poll and (listed := polls.run_of(poll)):
            visit.switch_to(listed.number)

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

    def tally_button(visit: Visit) -> Json:
        return {"visible": visit.is_teacher and polls.is_voting}

    def put_away_button(visit: Visit) -> Json:
        return {"visible": not (polls.is_voting if visit.is_teacher else visit.is_following)}

    def return_button(visit: Visit) -> Json:
        poll = polls.all[-1]
        is_left_behind = not (poll.outcome or polls.is_in_view(poll))
        return {"visible": visit.is_teacher and is_left_behind and bool(polls.run_of(poll))}

    panel = gr.Column(visible=False, elem_id="poll", elem_classes="ak-question")
    with screen.visible_when(is_shown, panel):
        screen.html("asked", lambda visit: _poll_html(polls.all[-1], classroom, visit))
        with screen.visible_when(can_vote, gr.Column(visible=False)):
            ballot = screen.show(gr.Radio([], interactive=True, container=False), options)
            screen.on(ballot.input, vote, ballot)
            number = gr.Textbox(visible=False)  # of the poll that the browser shows
            screen.show(number, lambda visit: {"value": str(len(polls.all))})
            with gr.Row():
                box = screen.textbox(
                    "words",
                    COMMENT_LABEL,
                    comment_box,
                    container=False,
                    max_lines=1,
                    max_length=MAX_COMMENT_CHARS,
                )
                screen.button(Phrase("Send"), send_words, box, number)
            screen.on(box.submit, send_words, box, number)
        with gr.Row(elem_id="poll-buttons"):
            for label, action, draw in [
                (Phrase("Back to its run"), return_to_poll, return_button),
                (Phrase("Show the tally"), show_tally, tally_button),
                (Phrase("Put it away"), put_poll_away, put_away_button),
            ]:
                screen.button(label, action, draw=draw, about=lambda visit: len(polls.all))


def is_shown(visit: Visit) -> bool:
    """Show a poll to everybody, and its tally to all who follow or have answered.

    A student who works alone may put either of them away.
    """
    poll = visit.classroom.polls.shown if visit.classroom else None
    if not poll:
        return False
    if visit.is_following:
        return True
    if not visit.student:
        return poll.is_open or visit.drawer != "class"  # the tally makes way for the roster
    has_answered = str(visit.student.number) in poll.votes | poll.words
    return (poll.is_open or has_answered) and visit.closed_poll != poll.number


def ask_the_class(visit: Visit) -> None:
    if visit.classroom and visit.is_teacher:
        visit.close_forms()
        player = visit.start_if_needed()
        player.pause()
        if not player.presses.wait(1):
            problem = Phrase("A step is under way. Ask when it has ended.")
            visit.warn(problem, lambda: player.presses.is_busy)
            return
        visit.classroom.polls.ask(player)


def _poll_html(poll: Poll, classroom: Classroom, visit: Visit) -> str:
    question = f"<h2>{gettext(poll.question)}</h2>{_subject(poll, classroom, visit)}"
    if poll.call:
        question += verbatim(poll.call, code=True)
    if not poll.is_open:
        comments = _comments(poll) if visit.is_teacher else ""
        waiting = "" if poll.outcome else muted(gettext("The outcome comes when that run goes on."))
        return question + _tally(poll) + waiting + comments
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


def _subject(poll: Poll, classroom: Classroom, visit: Visit) -> str:
    """Say which run a poll is about. If another run is on this screen, say it prominently."""
    is_alone = visit.student is not None and not visit.is_following
    if not is_alone and classroom.polls.is_in_view(poll):
        text = gettext("About the teacher's run, after event {seq}.", seq=poll.seq)
        if not poll.seq:
            text = gettext("About the teacher's run, before its first event.")
        return f"<div>{muted(text)}</div>"
    if is_alone:
        warning = gettext("This is about your teacher's run, not yours.")
    else:
        warning = gettext("This is about another of the teacher's runs.")
    task = shorten(" ".join(poll.task.split()), MAX_TASK_CHARS)
    place = gettext("“{task}”, after event {seq}.", task=task, seq=poll.seq)
    if not poll.seq:
        place = gettext("“{task}”, before its first event.", task=task)
    return f"<div><b>{warning}</b> {muted(place)}</div>"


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
