"""The gradebook as `agentkit mark` uses it: open one lesson, and add each result as it is made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext, in_language
from agentkit.marking.code_answers.answers import code_of_answer
from agentkit.marking.gradebook.csv_files import Tell
from agentkit.marking.gradebook.finding import on_other_gradebooks, remember_gradebook
from agentkit.marking.gradebook.folder import (
    EARLIER,
    Folder,
    has_records,
    lock_of,
    locked,
    shown,
    unused,
)
from agentkit.marking.gradebook.identity import enter_lesson
from agentkit.marking.gradebook.marks import Marks, marks_of, plain
from agentkit.marking.gradebook.stored import HandIn, StoredLesson
from agentkit.marking.gradebook.students import all_marks
from agentkit.marking.gradebook.summary import on_gradebook, summary_of
from agentkit.marking.gradebook.updating import claim_sheet, take_typing, write_files
from agentkit.marking.hand_ins.submissions import Submission
from agentkit.marking.lesson import Lesson
from agentkit.marking.records import ExerciseScheme, Result, Words
from agentkit.marking.written import answers_in, versions_handed_out
from agentkit.storage.replies import digest


@contextmanager
def open_lesson(
    lesson: Lesson,
    scheme: list[ExerciseScheme],
    sheet: Path,
    gradebook: Path,
    tell: Tell,
    name: str = "",
    submissions: Sequence[Submission] = (),
) -> Iterator["Book"]:
    """Open a lesson's records. However the `with` block ends, all the files are then written."""
    tell = cache(tell)  # The files are read twice, but each message is shown once.
    with locked(gradebook) as folder:
        if is_new := not has_records(gradebook):
            tell(Phrase("A new gradebook is started: {path}.", path=shown(folder.gradebook)))
        take_typing(folder, tell)
        stored = enter_lesson(folder, lesson, scheme, name, tell)
        stored.handed_out = versions_handed_out(lesson.versions, stored.handed_out, submissions)
        claim_sheet(folder, stored, sheet.resolve(), tell)
        folder.save()
        remember_gradebook(sheet, gradebook)
    book = Book(folder, lesson, stored, sheet)
    try:
        yield book
    finally:
        with locked(gradebook) as folder:
            take_typing(folder, tell)
            folder.lessons[stored.name].sheet.is_outdated = True
            book.is_written = write_files(folder, tell)
        if is_new and (advice := on_other_gradebooks(sheet, folder.gradebook)):
            tell(advice)


class Book:
    def __init__(self, folder: Folder, lesson: Lesson, stored: StoredLesson, sheet: Path) -> None:
        self.is_written = False  # It stays false if a file could not be written at the end.
        self._folder = folder
        self._lesson = lesson
        self._stored = stored
        self._place = folder.place_of(sheet)

    def stored(self, submission: Submission, fingerprint: str) -> Result | None:
        """Return the result of an earlier run, if nothing that it depends on has changed."""
        earlier = self._read(self._key_of(submission))
        if earlier and (earlier.fingerprint, earlier.scheme) == (fingerprint, self._stored.scheme):
            return earlier.result
        return None

    def add(self, submission: Submission, fingerprint: str, result: Result) -> str:
        """Save a result at once, and return the score to print."""
        key = self._key_of(submission)
        hand_in = self._record_of(submission, fingerprint, result)
        with lock_of(self._folder.gradebook):
            if earlier := self._read(key):
                self._keep(key, earlier, hand_in)
            if hand_in != earlier:
                hand_in.save(self._folder.hand_in_path(self._stored, key))
        marks, score = self._marks(key, hand_in), self._score(key, hand_in)
        if marks.waiting and marks.total.points is not None:
            score = gettext("{score} so far", score=score)
        if marks.changed:
            return gettext("{score} (with your mark for work that has changed since)", score=score)
        if any(mark.replaces_automatic for mark in marks.cells.values()):
            return gettext("{score} (with your mark)", score=score)
        return gettext("{score} (nothing is answered)", score=score) if marks.is_blank else score

    def summary(self) -> Phrase:
        """Say where everything is, and what still waits for the teacher."""
        with locked(self._folder.gradebook) as folder:
            lesson = folder.lessons[self._stored.name]
            places = folder.sheets_of(lesson)  # Another command may have taken our sheet's place.
            place = self._place if self._place in places else places[0]
            summary = summary_of(folder, lesson, all_marks(folder)[lesson.name], place)
            return join_phrases([summary, on_gradebook(folder)], "\n")

    def _key_of(self, submission: Submission) -> str:
        identity = [self._stored.name, submission.name, submission.student.casefold()]
        if submission.is_anonymous:  # Other work under the same name may be another student's.
            identity.append(_content_of(submission))
        return digest(identity)

    def _read(self, key: str) -> HandIn | None:
        path = self._folder.hand_in_path(self._stored, key)
        return HandIn.read(path) if path.exists() else None

    def _keep(self, key: str, earlier: HandIn, new: HandIn) -> None:
        """Keep a record that is about to be replaced, and note its mark in the new one."""
        is_other_work = earlier.content != new.content
        if is_other_work or self._score(key, earlier) != self._score(key, new):
            earlier.save(unused(self._folder.path / EARLIER / f"{self._stored.name}.json", key))
        new.earlier_mark = earlier.earlier_mark
        if earlier.result.exercises and (is_other_work or not new.result.exercises):
            new.earlier_mark = self._score(key, earlier)

    def _record_of(self, submission: Submission, fingerprint: str, result: Result) -> HandIn:
        code = {
            exercise.name: code_of_answer(submission.code, exercise.name, self._stored.given)
            for exercise in self._stored.scheme
        }
        with in_language("en"):  # An answer must not seem to change with the teacher's language.
            written = answers_in(submission, self._lesson.versions, self._stored.handed_out)
        problem = Words.of(submission.problem)
        if submission.problem and problem not in result.remarks:
            result = Result(exercises=result.exercises, remarks=[problem, *result.remarks])
        student = submission.student
        if submission.is_anonymous:  # It must not share a row with next week's Untitled.ipynb.
            student = f"{student} ({self._key_of(submission)[:6]})"
        hand_in = HandIn(
            file=submission.name,
            student=student,
            language=submission.language,
            content=_content_of(submission),
            fingerprint=fingerprint,
            scheme=self._stored.scheme,
            result=result,
            is_readable=not submission.problem,
            answers=written | code,
            remarks=[Words.of(remark) for remark in submission.remarks],
            name_doubts=[Words.of(doubt) for doubt in submission.name_doubts],
        )
        return HandIn.model_validate(hide_keys(hand_in.model_dump()))

    def _marks(self, key: str, hand_in: HandIn) -> Marks:
        return marks_of(self._stored, key, hand_in.student, hand_in)

    def _score(self, key: str, hand_in: HandIn) -> str:
        points = self._marks(key, hand_in).total.points
        out_of = sum(self._stored.points.values())
        return "-" if points is None else f"{plain(points)}/{plain(out_of)}"


def _content_of(submission: Submission) -> str:
    return digest([(cell.type, cell.source) for cell in submission.cells])
