"""The gradebook as `agentkit mark` uses it: open one lesson, and add each result as it is made."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext, in_language
from agentkit.marking.answers import code_of_answer
from agentkit.marking.gradebook.csv_files import Tell
from agentkit.marking.gradebook.folder import EARLIER, Folder, lock_of, locked, unused
from agentkit.marking.gradebook.identity import enter_lesson
from agentkit.marking.gradebook.marks import Marks, marks_of, plain
from agentkit.marking.gradebook.stored import HandIn, StoredLesson
from agentkit.marking.gradebook.students import all_marks
from agentkit.marking.gradebook.summary import on_gradebook, summary_of
from agentkit.marking.gradebook.updating import claim_sheet, take_typing, write_files
from agentkit.marking.lesson import Lesson
from agentkit.marking.records import ExerciseScheme, Result, Words
from agentkit.marking.submissions import Submission
from agentkit.marking.written import answers_in
from agentkit.storage.replies import digest


@contextmanager
def open_lesson(
    lesson: Lesson,
    scheme: list[ExerciseScheme],
    sheet: Path,
    gradebook: Path,
    tell: Tell,
    name: str = "",
) -> Iterator["Book"]:
    """Open a lesson's records. However the `with` block ends, all the files are then written."""
    tell = cache(tell)  # The files are read twice, but each message is shown once.
    with locked(gradebook) as folder:
        take_typing(folder, tell)
        stored = enter_lesson(folder, lesson, scheme, name, tell)
        claim_sheet(folder, stored, sheet.resolve(), tell)
        folder.save()
    book = Book(folder, lesson, stored, sheet)
    try:
        yield book
    finally:
        with locked(gradebook) as folder:
            take_typing(folder, tell)
            folder.lessons[stored.name].sheet.is_outdated = True
            book.is_written = write_files(folder, tell)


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
        marks = self._marks(key, hand_in)
        if marks.waiting and marks.total.points is not None:
            return gettext("{score} so far", score=self._score(key, hand_in))
        return self._score(key, hand_in)

    def summary(self) -> Phrase:
        """Say where everything is, and what still waits for the teacher."""
        with locked(self._folder.gradebook) as folder:
            lesson = folder.lessons[self._stored.name]
            places = folder.sheets_of(lesson)  # Another command may have taken our sheet's place.
            place = self._place if self._place in places else places[0]
            summary = summary_of(folder, lesson, all_marks(folder)[lesson.name], place)
            return join_phrases([summary, on_gradebook(folder)], "\n")

    def _key_of(self, submission: Submission) -> str:
        return digest([self._stored.name, submission.name, submission.student.casefold()])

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
            written = answers_in(submission, self._lesson.versions)
        problem = Words.of(submission.problem)
        if submission.problem and problem not in result.remarks:
            result = Result(exercises=result.exercises, remarks=[problem, *result.remarks])
        hand_in = HandIn(
            file=submission.name,
            student=submission.student,
            language=submission.language,
            content=digest([(cell.type, cell.source) for cell in submission.cells]),
            fingerprint=fingerprint,
            scheme=self._stored.scheme,
            result=result,
            is_readable=not submission.problem,
            answers=written | code,
            remarks=[Words.of(remark) for remark in submission.remarks],
        )
        return HandIn.model_validate(hide_keys(hand_in.model_dump()))

    def _marks(self, key: str, hand_in: HandIn) -> Marks:
        return marks_of(self._stored, key, hand_in.student, hand_in)

    def _score(self, key: str, hand_in: HandIn) -> str:
        points = self._marks(key, hand_in).total.points
        out_of = sum(self._stored.points.values())
        return "-" if points is None else f"{plain(points)}/{plain(out_of)}"
