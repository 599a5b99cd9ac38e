"""A student's page of feedback. It omits the teacher's remarks, which may name a classmate."""

from collections.abc import Iterator

from agentkit.core import Phrase
from agentkit.host.language import gettext, in_language, translate
from agentkit.lessons import verdict
from agentkit.marking.gradebook.failed_run import failed_run_html
from agentkit.marking.gradebook.marks import Mark, Marks, parts_of
from agentkit.marking.gradebook.page import (
    heading,
    label,
    labelled,
    on_earlier_answer,
    page,
    question_html,
    score,
)
from agentkit.marking.gradebook.remarks import BLANK
from agentkit.marking.gradebook.stored import HandIn, StoredLesson
from agentkit.marking.records import PartResult, PartScheme
from agentkit.views.markup import alert, escape, verbatim

SYMBOLS = verdict.SYMBOLS | {"not marked": "?"}
STYLES = {"passed": "passed", "wrong": "wrong", "not begun": "", "not marked": "waiting"}
# These are the headings for a part that has no name.
OUTCOMES = {
    "passed": Phrase("Your answer passes the check"),
    "wrong": Phrase("Your answer does not pass the check"),
    "not begun": Phrase("There is no answer to check"),
    "not marked": Phrase("Your answer could not be checked"),
}


def feedback_page(lesson: StoredLesson, marks: Marks, hand_in: HandIn) -> str:
    """Return the page, in the language of the student's notebook."""
    with in_language(hand_in.language):
        parts = [label(hand_in.file), *_total(lesson, marks)]
        parts += [alert(str(remark)) for remark in hand_in.result.remarks]
        if marks.is_blank:
            parts.append(alert(translate(BLANK)))
        for exercise in lesson.scheme:
            parts += _exercise(exercise.name, marks.each[exercise.name], hand_in)
        translated = lesson.translated_questions.get(hand_in.language, {})
        for question in lesson.questions:
            text = translated.get(question.name, question.text)
            parts += _question(question.name, text, marks.each[question.name], hand_in)
        return page(f"{marks.student} · {lesson.name}", parts)


def _total(lesson: StoredLesson, marks: Marks) -> Iterator[str]:
    points = score(marks.total.points, sum(lesson.points.values()))
    remark = ""
    if marks.total.points is None:
        total = gettext("Not marked.")
    elif marks.waiting:
        total = gettext("Total so far: {points}", points=points)
        remark = gettext("Your teacher has yet to mark: {names}.", names=", ".join(marks.waiting))
    else:
        total = gettext("Total: {points}", points=points)
        remark = gettext("Your teacher has set this mark.") if marks.total.typed else ""
    yield f'<p class="total">{escape(total)}</p>'
    yield f"<p>{escape(remark)}</p>" if remark else ""
    yield on_earlier_answer(marks.total)


def _exercise(name: str, mark: Mark, hand_in: HandIn) -> Iterator[str]:
    parts = parts_of(hand_in, name)
    if not parts and not mark.typed and not hand_in.answers.get(name):
        return
    yield heading("h2", name, score(mark.points, mark.out_of))
    if mark.typed and mark.points is not None:
        yield f"<p>{escape(gettext('Your teacher has set this mark.'))}</p>"
        yield on_earlier_answer(mark)
    yield labelled(gettext("Your code"), hand_in.answers.get(name, ""), code=True)
    is_first_run = True
    for scheme, result in parts:
        run = ""
        if result.run and result.outcome == "wrong":
            run = failed_run_html(result.run, is_open=is_first_run)
            is_first_run = False
        yield f'<div class="part {STYLES[result.outcome]}">{_part(scheme, result)}{run}</div>'


def _part(scheme: PartScheme, result: PartResult) -> str:
    points = {"passed": scheme.points, "not marked": None}.get(result.outcome, 0)
    name = str(scheme.name) or translate(OUTCOMES[result.outcome])
    parts = [heading("h3", f"{SYMBOLS[result.outcome]} {name}", score(points, scheme.points))]
    if text := str(result.text):
        parts.append(verbatim(text))
    parts.append(labelled(gettext("What was expected"), result.expected, code=True))
    parts.append(labelled(gettext("What happened"), result.happened, code=True))
    return "".join(parts)


def _question(name: str, text: str, mark: Mark, hand_in: HandIn) -> Iterator[str]:
    if not (hand_in.is_readable or mark.typed or mark.comment):
        return
    yield heading("h2", name, score(mark.points, mark.out_of))
    yield question_html(text)
    answer = labelled(gettext("Your answer"), hand_in.answers.get(name, ""))
    yield answer or label(gettext("No answer was found."))
    yield on_earlier_answer(mark)
    yield labelled(gettext("Your teacher's comment"), mark.comment)
