"""Tell the teacher where the marks are, and what still waits to be marked."""

import shlex
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.marking.gradebook.folder import Folder, shown
from agentkit.marking.gradebook.marks import Marks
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


def on_gradebook(folder: Folder) -> Phrase:
    return Phrase("The gradebook of all lessons is {path}.", path=shown(folder.gradebook))


def gradebook_command(gradebook: Path) -> str:
    path = shown(gradebook).as_posix()
    argument = (
        path if path == shlex.quote(path) else f'"{path}"'
    )  # Windows knows only these quotes.
    return "agentkit gradebook" if path == "gradebook.csv" else f"agentkit gradebook {argument}"
