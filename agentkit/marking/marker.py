"""Mark the submissions, a few at a time, each in a kernel of its own."""

import json
import os
import secrets
import shutil
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.core.phrase import Phrase, message_of
from agentkit.lessons.checking import Verdict
from agentkit.lessons.folder import CHINESE_FILE
from agentkit.marking.kernel import Kernel, KernelEnded, Limits, fresh_kernel
from agentkit.marking.lesson import Lesson, best_fit, our_lessons
from agentkit.marking.submissions import Submission

MAX_AT_ONCE = 4
MAX_REMARKS = 3
GUARD = "import agentkit.marking.in_kernel; agentkit.marking.in_kernel.guard({forbidden!r})"
# The notebook may have changed `check` or the checks, so their modules are imported afresh.
RELOAD = """\
import sys as _sys
from pathlib import Path as _Path
for _name in list(_sys.modules):
    if _name.startswith(("agentkit.lessons", "agentkit.marking")):
        del _sys.modules[_name]
import agentkit.lessons.folder as _folder, agentkit.marking.in_kernel as _in_kernel
_names = _sys.modules["__main__"].__dict__"""
CANNOT_START = Phrase("It could not be started: {cause}")
IN_CELL = Phrase("Cell {number}: {problem}")


@dataclass
class Marks:
    """The result of marking one submission."""

    submission: Submission
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # empty if it could not be marked
    remarks: list[str] = field(default_factory=list)

    @property
    def total(self) -> int | None:
        return sum(map(bool, self.verdicts.values())) if self.verdicts else None


@dataclass
class Marker:
    lesson: Lesson
    private_checks: Path | None  # those named with --checks, which replace the lesson's own
    files: Path  # Each notebook gets a copy of this folder to work in.
    forbidden: Sequence[Path]
    seed: int
    limits: Limits
    _stop: threading.Event = field(default_factory=threading.Event)

    def mark_all(self, submissions: Sequence[Submission]) -> Generator[Marks, None, None]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_AT_ONCE)) as pool:
            try:
                yield from pool.map(self._mark, submissions)
            finally:  # After Ctrl-C, no student's code may be left running.
                self._stop.set()

    def _mark(self, submission: Submission) -> Marks:
        marks = Marks(submission)
        if problem := submission.problem or self._describe_wrong_lesson(submission):
            marks.remarks.append(problem)
            return marks
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            home = Path(temporary)
            (home / ".env").touch()  # Otherwise the search for one would go on upwards.
            course = shutil.copytree(self.files, home / "work")
            folder = course / self.lesson.path.parent.relative_to(self.lesson.course_folder)
            folder.mkdir(exist_ok=True)
            try:
                with fresh_kernel(folder, home, self.limits, self._stop) as kernel:
                    self._run_cells(kernel, marks)
                    marks.verdicts = self._apply_checks(kernel, home, submission.language)
            except KernelEnded as error:
                marks.remarks.insert(0, message_of(error))
            except (RuntimeError, OSError) as error:  # One kernel's failure must not end the rest.
                marks.remarks.insert(0, Phrase(CANNOT_START, cause=error))
        return marks

    def _describe_wrong_lesson(self, submission: Submission) -> str:
        lesson = best_fit([self.lesson, *our_lessons()], submission)
        if lesson is None:
            return Phrase(
                "It is the wrong lesson: it has no exercise of {lesson}.",
                lesson=self.lesson.path.stem,
            )
        if lesson != self.lesson:
            return Phrase("It is the wrong lesson: {lesson}.", lesson=lesson.path.stem)
        return ""

    def _run_cells(self, kernel: Kernel, marks: Marks) -> None:
        guard = GUARD.format(forbidden=list(map(str, self.forbidden)))
        if problem := kernel.run(guard, is_setup=True):
            raise KernelEnded(Phrase(CANNOT_START, cause=problem))
        for number, code in enumerate(marks.submission.code, 1):
            try:
                problem = kernel.run(code) if code.strip() else ""
            except KernelEnded as error:
                raise KernelEnded(Phrase(IN_CELL, number=number, problem=error)) from None
            if problem and len(marks.remarks) < MAX_REMARKS:
                marks.remarks.append(Phrase(IN_CELL, number=number, problem=problem))

    def _apply_checks(self, kernel: Kernel, home: Path, language: str) -> dict[str, Verdict]:
        folder = home / secrets.token_hex()
        folder.mkdir()
        # These are the teacher's originals, since the notebook could have edited its own copy.
        checks = self.lesson.checks
        if self.private_checks:  # Only now do they come within the notebook's reach.
            checks.append(_copy_checks(self.private_checks, folder))
        loading = [f"_folder.load_checks(_Path({str(path)!r}))" for path in checks]
        if problem := kernel.run("\n".join([RELOAD, *loading]), is_setup=True):
            raise KernelEnded(Phrase("The checks could not be loaded: {cause}", cause=problem))
        verdicts = {}
        for name in self.lesson.exercises:
            file = folder / f"{name}.json"
            problem = kernel.run(
                f"_in_kernel.mark({name!r}, _names, {self.seed}, {language!r}, {str(file)!r})"
            )
            verdicts[name] = Verdict("wrong", problem)
            with suppress(OSError, ValueError):
                outcome, text = json.loads(file.read_bytes())
                verdicts[name] = Verdict(outcome, text)
        return verdicts


def _copy_checks(checks: Path, folder: Path) -> Path:
    if checks.is_dir():
        return shutil.copytree(checks, folder / checks.name)
    with suppress(FileNotFoundError):
        shutil.copy(checks.with_name(CHINESE_FILE), folder)
    return Path(shutil.copy(checks, folder))
