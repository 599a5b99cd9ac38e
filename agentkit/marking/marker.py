"""Mark one notebook after another, a few at a time."""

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

from agentkit.lessons.checking import Verdict
from agentkit.marking.kernel import Kernel, KernelEnded, Limits, fresh_kernel
from agentkit.marking.lesson import Lesson, best_fit, our_lessons
from agentkit.marking.submissions import Submission

MAX_AT_ONCE, MAX_REMARKS = 4, 3
GUARD = "import agentkit.marking.in_kernel; agentkit.marking.in_kernel.guard({forbidden!r})"
# Whatever the notebook did to `check` or to the checks, it did to modules that are now dropped.
AFRESH = """\
import sys as _sys
for _name in [*_sys.modules]:
    if _name.startswith(("agentkit.lessons", "agentkit.marking")):
        del _sys.modules[_name]
import agentkit.lessons, agentkit.marking.in_kernel as _inside
_names = _sys.modules["__main__"].__dict__"""


@dataclass
class Marks:
    submission: Submission
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # none, if it could not be marked
    remarks: list[str] = field(default_factory=list)

    @property
    def total(self) -> int | None:
        return sum(map(bool, self.verdicts.values())) if self.verdicts else None


@dataclass
class Marker:
    lesson: Lesson
    checks: Path | None
    files: Path  # a folder, of which each notebook gets a copy to work in
    forbidden: Sequence[Path]
    seed: int
    limits: Limits
    _stop: threading.Event = field(default_factory=threading.Event)

    def mark_all(self, submissions: Sequence[Submission]) -> Generator[Marks, None, None]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_AT_ONCE)) as pool:
            try:
                yield from pool.map(self._mark, submissions)
            finally:  # after Ctrl-C, no student's code is left running
                self._stop.set()

    def _mark(self, submission: Submission) -> Marks:
        marked = Marks(submission)
        if problem := submission.problem or self._wrong_lesson(submission):
            marked.remarks.append(problem)
            return marked
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            home = Path(temporary)
            (home / ".env").touch()  # or the search for one would go on upwards
            folder = shutil.copytree(self.files, home / "work")
            try:
                with fresh_kernel(folder, home, self.limits, self._stop) as kernel:
                    self._run_cells(kernel, marked)
                    marked.verdicts = self._verdicts(kernel, home)
            except KernelEnded as ended:
                marked.remarks.insert(0, str(ended))
            except (RuntimeError, OSError) as error:  # one kernel's trouble must not cost the rest
                marked.remarks.insert(0, f"It could not be started: {error}")
        return marked

    def _wrong_lesson(self, submission: Submission) -> str:
        fit = best_fit([self.lesson, *our_lessons()], submission)
        if not fit:
            return f"It is the wrong lesson: it has no exercise of {self.lesson.path.stem}."
        return f"It is the wrong lesson: {fit.path.stem}." if fit != self.lesson else ""

    def _run_cells(self, kernel: Kernel, marked: Marks) -> None:
        if problem := kernel.run(GUARD.format(forbidden=list(map(str, self.forbidden)))):
            raise KernelEnded(f"It could not be started: {problem}")
        for number, code in enumerate(marked.submission.code, 1):
            try:
                problem = kernel.run(code) if code.strip() else ""
            except KernelEnded as ended:
                raise KernelEnded(f"Cell {number}: {ended}") from None
            if problem and len(marked.remarks) < MAX_REMARKS:
                marked.remarks.append(f"Cell {number}: {problem}")

    def _verdicts(self, kernel: Kernel, home: Path) -> dict[str, Verdict]:
        folder, code = home / secrets.token_hex(), AFRESH
        folder.mkdir()
        if self.checks:  # only now does it come within the notebook's reach
            code += f"\n_inside.load_checks({str(shutil.copy(self.checks, folder))!r})"
        if problem := kernel.run(code):
            raise KernelEnded(f"The checks could not be loaded: {problem}")
        verdicts = {}
        for name in self.lesson.exercises:
            out = folder / f"{name}.json"
            problem = kernel.run(f"_inside.mark({name!r}, _names, {self.seed}, {str(out)!r})")
            verdicts[name] = Verdict("wrong", problem)
            with suppress(OSError, ValueError):
                outcome, text = json.loads(out.read_bytes())
                verdicts[name] = Verdict(outcome, text)
        return verdicts
