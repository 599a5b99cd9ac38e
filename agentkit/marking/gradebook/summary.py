"""Tell the teacher where the marks are, and what still waits to be marked."""

from collections.abc import Iterator
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.marking.gradebook.finding import GRADEBOOK, default_gradebook
from agentkit.marking.gradebook.folder import DEFAULT_SHEET, Folder, quoted, shown
from agentkit.marking.gradebook.marks import Marks
from agentkit.marking.gradebook.rows import lesson_mark
from agentkit.marking.gradebook.stored import StoredLesson


def summary_of(
    folder: Folder, lesson: StoredLesson, lesson_marks: list[Marks], place: str
) -> Phrase:
    """Describe one lesson, whose sheet is at `place`."""
    marked = [marks for marks in lesson_marks if marks.total.points is not None]
    sentences = [
        Phrase(
            "{lesson}: {marked} of {count} hand-ins have a mark. "
            "The marks are in {sheet}, and the feedback in {folder}.",
            lesson=lesson.name,
            marked=len(marked),
            count=len(lesson_marks),
            sheet=shown(folder.path_at(place)),
            folder=shown(folder.path_at(folder.index.files[place].feedback) / lesson.name),
        )
    ]
    if unfinished := sum(bool(marks.waiting) for marks in marked):
        sentences.append(Phrase("Totals that are not final: {count}.", count=unfinished))
    if changed := list(_whose_work_has_changed(folder, lesson, lesson_marks)):
        sentences.append(
            Phrase(
                "The work of these students has changed since you typed a mark for it: {names}. "
                "Your mark still counts until you change it or clear its cell.",
                names=", ".join(changed),
            )
        )
    answers = [
        question
        for marks in lesson_marks
        for question in lesson.questions
        if question.name in marks.waiting
        and marks.hand_in
        and marks.hand_in.answers.get(question.name)
    ]
    if answers:
        sentences.append(
            Phrase(
                "Written answers that wait for your mark: {count}. They are in {page}. "
                "Type the marks into the sheet, or mark them in a browser with: {command}",
                count=len(answers),
                page=shown(folder.written_answers_path(lesson)),
                command=gradebook_command(folder.gradebook),
            )
        )
    return join_phrases(sentences, "\n")


def _whose_work_has_changed(
    folder: Folder, lesson: StoredLesson, lesson_marks: list[Marks]
) -> Iterator[str]:
    for person in dict.fromkeys(marks.person for marks in lesson_marks):
        own = [marks for marks in lesson_marks if marks.person == person]
        mark = lesson_mark(folder.index.gradebook, person, lesson.name, own)
        if mark.is_for_another_answer or (not mark.typed and any(marks.changed for marks in own)):
            yield own[0].student


def on_gradebook(folder: Folder) -> Phrase:
    return Phrase("The gradebook of all lessons is {path}.", path=shown(folder.gradebook))


def gradebook_command(gradebook: Path) -> str:
    is_the_default = gradebook == Path(GRADEBOOK).resolve() == default_gradebook(DEFAULT_SHEET)
    return "agentkit gradebook" if is_the_default else f"agentkit gradebook {quoted(gradebook)}"
