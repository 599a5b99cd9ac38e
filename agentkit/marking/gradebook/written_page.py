"""The page of a lesson's written answers: a file to read, or a served page to mark them on."""

from collections.abc import Iterator, Sequence

from agentkit.host.language import gettext, translate
from agentkit.marking.gradebook.marks import Mark, Marks, plain
from agentkit.marking.gradebook.page import (
    NOTHING_BUT_STYLES,
    heading,
    label,
    labelled,
    on_earlier_answer,
    page,
    question_html,
    score,
)
from agentkit.marking.gradebook.stored import HandIn, StoredLesson
from agentkit.marking.written import Question
from agentkit.views.markup import alert, escape

WITH_OUR_SCRIPT = f"{NOTHING_BUT_STYLES}; script-src 'self'; connect-src 'self'"


def written_answers_page(lesson: StoredLesson, lesson_marks: list[Marks]) -> str:
    advice = gettext(
        "This file is only for reading. To give marks and comments, run agentkit gradebook, "
        "or type them into the lesson's sheet."
    )
    parts = [f"<p>{escape(advice)}</p>", *_questions(lesson, lesson_marks, has_forms=False)]
    return page(gettext("Written answers: {lesson}", lesson=lesson.name), parts)


def marking_page(lesson: StoredLesson, lesson_marks: list[Marks], lessons: Sequence[str]) -> str:
    """Return the page with a form for each answer, and with links to the other `lessons`."""
    links = [
        f'<a href="{escape(name)}">{escape(name)}</a>' for name in lessons if name != lesson.name
    ]
    words = {
        "saving": gettext("Saving…"),
        "saved": gettext("Saved."),
        "unreachable": gettext(
            "Not saved: agentkit gradebook does not answer. If it has stopped, copy what you "
            "typed here, and run it again."
        ),
    }
    data = "".join(f' data-{name}="{escape(text)}"' for name, text in words.items())
    parts = [
        f'<div id="unsaved" role="alert" hidden{data}>'
        f"{escape(gettext('Something on this page is not saved. It is shown in red.'))}</div>",
        f"<nav>{escape(gettext('Other lessons:'))} {' · '.join(links)}</nav>" if links else "",
        f"<p>{escape(gettext('Marks and comments are saved as you type. Students see both.'))}</p>",
        *_questions(lesson, lesson_marks, has_forms=True),
        '<script src="marking.js"></script>',
    ]
    return page(gettext("Written answers: {lesson}", lesson=lesson.name), parts, WITH_OUR_SCRIPT)


def _questions(lesson: StoredLesson, lesson_marks: list[Marks], has_forms: bool) -> Iterator[str]:
    for question in lesson.questions:
        yield heading("h2", question.name, gettext("out of {most}", most=plain(question.points)))
        yield question_html(question.text)
        hand_ins = [(marks, marks.hand_in) for marks in lesson_marks if marks.hand_in]
        # Those who wrote nothing come last.
        hand_ins.sort(key=lambda pair: not pair[1].answers.get(question.name))
        for marks, hand_in in hand_ins:
            yield from _answer(question, marks, hand_in, has_forms)


def _answer(question: Question, marks: Marks, hand_in: HandIn, has_form: bool) -> Iterator[str]:
    mark = marks.each[question.name]
    yield f'<section class="answer {"waiting" if mark.needs_the_teacher else "passed"}">'
    yield heading("h3", marks.student, "" if has_form else score(mark.points, mark.out_of))
    if answer := hand_in.answers.get(question.name):
        yield labelled(hand_in.file, answer)
    elif hand_in.is_readable:
        yield label(f"{hand_in.file} · {gettext('No answer was found.')}")
    else:
        yield label(f"{hand_in.file} · {gettext('The file could not be read.')}")
    yield on_earlier_answer(mark)
    if has_form:
        yield _form(question, marks, mark)
    else:
        yield alert(translate(mark.problem))
        yield labelled(gettext("Comment"), mark.comment)
    yield "</section>"


def _form(question: Question, marks: Marks, mark: Mark) -> str:
    data = {"key": marks.key, "question": question.name, "about": mark.about}
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    typed = mark.cell if mark.typed else ""
    automatic = "" if mark.automatic is None else plain(mark.automatic)
    keep = f"<button>{escape(gettext('Keep this mark'))}</button>"
    return (
        f'<form autocomplete="off"{attributes}><label>{escape(gettext("Mark"))} '
        f'<input name="mark" inputmode="decimal" value="{escape(typed)}" placeholder="{automatic}">'
        f" / {plain(mark.out_of)}</label>{keep if mark.is_for_another_answer else ''}"
        f'<label class="comment">{escape(gettext("Comment"))} '
        f'<textarea name="comment" rows="1">\n{escape(mark.comment)}</textarea></label>'
        f"<output>{escape(translate(mark.problem))}</output></form>"
    )
