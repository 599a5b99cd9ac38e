"""The lesson that is being marked: its exercises, its checks and the files that it needs."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agentkit.core.phrase import Phrase
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.folder import CHECKS_FILE, checks_in, load_checks, nearest_checks
from agentkit.lessons.notebook_files import code_of, exercises_in, read_notebook
from agentkit.lessons.writing import CHECKS
from agentkit.marking.submissions import Submission

MAX_BYTES = 200_000_000  # for the files beside a lesson, since each notebook gets a copy of them


@dataclass(frozen=True)
class Lesson:
    """The teacher's copy of a notebook."""

    path: Path
    exercises: tuple[str, ...]

    @classmethod
    def read(cls, path: Path) -> "Lesson":
        return cls(path.resolve(), tuple(exercises_in(code_of(read_notebook(path)))))

    @property
    def checks(self) -> list[Path]:
        """The checks that `check` finds in this notebook: beside it, or one folder above."""
        return nearest_checks([self.path.parent, self.path.parent.parent])

    @property
    def course_folder(self) -> Path:
        return self.checks[0].parent if self.checks else self.path.parent

    def count_exercises_in(self, submission: Submission) -> int:
        return len(submission.names.intersection(self.exercises))

    def try_checks(self, private_checks: Path | None) -> None:
        """Load the checks before marking, so that a mistake in them costs no student a mark."""
        with chdir(self.path.parent):  # The checks may read the lesson's documents.
            for path in self.checks:
                load_checks(path)
            if private_checks:
                load_checks(private_checks)
        for name in self.exercises:
            if name not in CHECKS:
                places = [private_checks] if private_checks else self.checks
                place = places[0] if places else self.path.with_name(CHECKS_FILE)
                raise FileError(Phrase("{name} has no check in {path}.", name=name, path=place))

    def copy_files(self, target: Path, leave_out: Sequence[Path]) -> None:
        """Copy what was handed out with the lesson, such as documents, checks and recordings."""

        def is_handed_out(path: Path) -> bool:
            if path.name.startswith((".", "__pycache__")) or path in leave_out:
                return False
            return path.name != "solutions" and path.suffix != ".ipynb"

        course, size = self.course_folder, 0
        for parent, subfolders, names in os.walk(course):
            subfolders[:] = [name for name in subfolders if is_handed_out(Path(parent, name))]
            copy = target / Path(parent).relative_to(course)
            copy.mkdir(exist_ok=True)
            for path in filter(is_handed_out, (Path(parent, name) for name in names)):
                size += path.stat().st_size
                if size > MAX_BYTES:
                    raise FileError(
                        Phrase(
                            "{folder} is too big. Give the lesson a folder of its own.",
                            folder=course,
                        )
                    )
                shutil.copyfile(path, copy / path.name)


@cache
def our_lessons() -> list[Lesson]:
    return [Lesson.read(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))]


def find_lesson(name: str) -> Lesson:
    """Return the lesson in this file, or the lesson of our course that has this number."""
    if name.isdecimal():
        for lesson in our_lessons():
            if lesson.exercises and lesson.path.name.startswith(f"{int(name):02}_"):
                return lesson
        raise FileError(Phrase("The course has no lesson {number}.", number=name))
    lesson = Lesson.read(Path(name))
    if not lesson.exercises:
        raise FileError(
            Phrase("{file} has no exercise: no line of its code is check(name).", file=name)
        )
    return lesson


def recognise_lesson(submissions: Sequence[Submission], source: Path) -> Lesson:
    """Return the lesson that most of the submissions answer."""
    lessons = [*our_lessons(), *_teachers_lessons(source)]  # Ours win a tie.
    fits = [best_fit(lessons, submission) for submission in submissions]
    match Counter(filter(None, fits)).most_common(2):
        case [(lesson, _)]:
            return lesson
        case [(lesson, most), (_, second_most)] if most > second_most:
            return lesson
    raise FileError(Phrase("It is not clear which lesson these are. Name it with --lesson."))


def _teachers_lessons(source: Path) -> list[Lesson]:
    """Return the lessons in the working folder, unless that folder was itself handed in."""
    if not checks_in(Path.cwd()) or Path.cwd().resolve().is_relative_to(source):
        return []
    # A copy of one of our lessons is left out, because its folder may be a student's.
    our_names = {lesson.path.name for lesson in our_lessons()}
    paths = sorted(Path.cwd().resolve().glob("*.ipynb"))
    return [Lesson.read(path) for path in paths if path != source and path.name not in our_names]


def best_fit(lessons: Sequence[Lesson], submission: Submission) -> Lesson | None:
    """Return the lesson with the most exercises in the submission. The first wins a tie."""
    best = max(lessons, key=lambda lesson: lesson.count_exercises_in(submission))
    return best if best.count_exercises_in(submission) else None
