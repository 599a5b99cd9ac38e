"""The page of a lesson's written answers: a file to read, or a served page to mark them on."""

from collections.abc import Iterator, Sequence

from agentkit.host.language import gettext, translate
from agentkit.marking.gradebook.marks import Mark, Marks, plain
from agentkit.marking.gradebook.page import (
    NOTHING_BUT_STYLES,
    heading,
    label,
    labelled,
    page,
    score,
)
from agentkit.marking.gradebook.stored import StoredLesson
from agentkit.marking.written import Question
from agentkit.views.markup import alert, escape, verbatim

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
        yield verbatim(question.text)
        answers = [
            (marks, marks.hand_in.file, marks.hand_in.answers.get(question.name, ""))
            for marks in lesson_marks
            if marks.hand_in
        ]
        for marks, file, answer in sorted(answers, key=lambda item: not item[2]):
            mark = marks.each[question.name]
            is_waiting = mark.points is None or mark.is_for_another_answer
            yield f'<section class="answer {"waiting" if is_waiting else "passed"}">'
            yield heading("h3", marks.student, "" if has_forms else score(mark.points, mark.out_of))
            yield labelled(file, answer) or label(f"{file}: {gettext('No answer was found.')}")
            if mark.is_for_another_answer:
                yield alert(gettext("This mark was given to an earlier version of the answer."))
            if has_forms:
                yield _form(question, marks, mark)
            else:
                yield alert(translate(mark.problem)) + labelled(gettext("Comment"), mark.comment)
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
