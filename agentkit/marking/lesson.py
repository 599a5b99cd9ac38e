"""The lesson that is being marked: its exercises, its checks and the files that it needs."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agentkit.host.own_code import load_module
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import CHECKS_FILE, code_of, exercises_in, read_notebook
from agentkit.lessons.writing import CHECKS
from agentkit.marking.submissions import Submission

MAX_BYTES = 200_000_000  # of the files beside a lesson, which each notebook gets a copy of


@dataclass(frozen=True)
class Lesson:
    path: Path
    exercises: tuple[str, ...]

    @classmethod
    def read(cls, path: Path) -> "Lesson":
        return cls(path.resolve(), tuple(exercises_in(code_of(read_notebook(path)))))

    def fit(self, submission: Submission) -> int:
        """How many of its exercises the notebook names."""
        return len(submission.names.intersection(self.exercises))

    def checks_file(self, given: Path | None) -> Path | None:
        """The teacher's. It is loaded now, so that a mistake in it costs no student a mark."""
        beside = self.path.with_name(CHECKS_FILE)
        if file := given.resolve() if given else (beside if beside.exists() else None):
            with chdir(self.path.parent):  # where its documents are
                load_module(file)
        if lacking := [name for name in self.exercises if name not in CHECKS]:
            raise FileError(f"{lacking[0]} has no check in {file or beside}.")
        return file

    def copy_files(self, to: Path, leaving: Sequence[Path]) -> None:
        """What was handed out with it: documents, modules and recordings."""
        folder, size = self.path.parent, 0
        for parent, subfolders, names in os.walk(folder):
            is_wanted = {
                name: not name.startswith((".", "__"))
                and not name.endswith(".ipynb")
                and name != "solutions"
                and Path(parent, name) not in leaving
                for name in subfolders + names
            }
            subfolders[:] = filter(is_wanted.get, subfolders)
            for path in (Path(parent, name) for name in names if is_wanted[name]):
                if (size := size + path.stat().st_size) > MAX_BYTES:
                    raise FileError(f"{folder} is too big. Give the lesson a folder of its own.")
                (to / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, to / path.relative_to(folder))


@cache
def our_lessons() -> list[Lesson]:
    return [Lesson.read(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))]


def find_lesson(name: str) -> Lesson:
    """By its file, or by its number in the course."""
    for lesson in our_lessons() if name.isdecimal() else []:
        if lesson.exercises and lesson.path.name.startswith(f"{int(name):02}_"):
            return lesson
    if name.isdecimal():
        raise FileError(f"The course has no lesson {name}.")
    if not (lesson := Lesson.read(Path(name))).exercises:
        raise FileError(f"{name} has no exercise: no line of its code is check(name).")
    return lesson


def recognise_lesson(submissions: Sequence[Submission]) -> Lesson:
    """Among the course's, and the teacher's own if they are in the working folder."""
    own = sorted(Path().glob("*.ipynb")) if Path(CHECKS_FILE).exists() else []
    lessons = [*map(Lesson.read, own), *our_lessons()]
    fits = (best_fit(lessons, submission) for submission in submissions)
    match Counter(filter(None, fits)).most_common(2):
        case [(lesson, _)]:
            return lesson
        case [(lesson, most), (_, fewer)] if most > fewer:
            return lesson
    raise FileError("It is not clear which lesson these are. Name it with --lesson.")


def best_fit(lessons: Sequence[Lesson], submission: Submission) -> Lesson | None:
    """The first of those that fit equally well."""
    best = max(lessons, key=lambda lesson: lesson.fit(submission))
    return best if best.fit(submission) else None
