"""Run one notebook and its checks in a worker.

A statement or a check may end the worker, by a crash or by passing a limit. The notebook is then
run again without that step, so that one mistake does not cost a student all their other marks.
"""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field

from agentkit.core.phrase import Phrase, message_of
from agentkit.marking.lesson import Lesson
from agentkit.marking.lesson_files import LessonFiles
from agentkit.marking.messages import Message
from agentkit.marking.records import ExerciseScheme, PartResult, Words
from agentkit.marking.worker import Launcher, Limits, Worker, WorkerEnded, fresh_worker

SETUP_SECONDS = 120  # Starting is slow on a busy computer, and is not the student's time.
MAX_STARTS = 8
BEFORE_ANY_STATEMENT = 0  # If a worker ends there, the whole cell is skipped.
NOT_STARTED = Phrase("Python could not be started: {cause}")
NO_CHECKS = Phrase("The checks could not be loaded: {cause}")
OUT_OF_TIME = Phrase("It ran for over {seconds} seconds in all.")
TOO_MANY_STARTS = Phrase("It crashed or passed a limit {count} times, and was then given up.")


@dataclass(frozen=True)
class Setup:
    """What is the same for every notebook of a class."""

    lesson: Lesson
    files: LessonFiles
    launcher: Launcher
    limits: Limits
    seed: int
    stop: threading.Event = field(default_factory=threading.Event)


class GaveUp(Exception):
    """The notebook cannot be run to its end."""

    def __init__(self, reason: Words) -> None:
        self.reason = reason


class Execution:
    def __init__(self, setup: Setup, code: list[str]) -> None:
        self.code = code
        self.cells: dict[int, Message] = {}  # the reply for each cell, by its number
        self.loading = Message()  # the reply to loading the checks
        self.parts: dict[tuple[str, int], Message] = {}  # by the exercise and the part's position
        self.why_unfinished = Words()
        self._setup = setup
        self._seconds_left = float(setup.limits.seconds)
        self._skipped: dict[int, list[int]] = defaultdict(list)  # the statements, by their cells

    def run(self, scheme: list[ExerciseScheme] | None = None) -> None:
        """Run the cells, and check the scheme's parts. By default, the checks give the scheme."""
        try:
            for _ in range(MAX_STARTS):
                if self._setup.stop.is_set() or self._run_once(scheme):
                    return
            raise GaveUp(Words.of(TOO_MANY_STARTS, count=MAX_STARTS))
        except GaveUp as error:
            self.why_unfinished = error.reason

    def _run_once(self, scheme: list[ExerciseScheme] | None) -> bool:
        """Start a worker, and do what is left to do. Return False if the worker has ended."""
        setup = self._setup
        with fresh_worker(setup.launcher, setup.limits, setup.stop) as worker:
            try:
                self._begin(worker)
                self._run_cells(worker)
                self._load_checks(worker)
                self._check_parts(worker, self.loading.scheme if scheme is None else scheme)
            except WorkerEnded:
                return False
        return True

    def _begin(self, worker: Worker) -> None:
        files, exercises = self._setup.files, self._setup.lesson.exercises
        try:
            worker.ask(
                "begin", SETUP_SECONDS, files=files.public, folder=files.folder, exercises=exercises
            )
        except WorkerEnded as error:
            raise GaveUp(Words.of(NOT_STARTED, cause=worker.complaint or error)) from None

    def _run_cells(self, worker: Worker) -> None:
        for number, code in enumerate(self.code, 1):
            skipped = self._skipped[number]
            if not code.strip() or BEFORE_ANY_STATEMENT in skipped:
                continue
            try:
                reply = self._ask(worker, "run_cell", number=number, code=code, skipped=skipped)
            except WorkerEnded as error:
                self.cells[number] = Message(error=Words.of(message_of(error)))
                skipped.append(worker.statement)
                raise
            if not skipped:  # Otherwise the reason for skipping is the one to report.
                self.cells[number] = reply

    def _load_checks(self, worker: Worker) -> None:
        files = self._setup.files
        try:
            self.loading = worker.ask(
                "load_checks", SETUP_SECONDS, private_files=files.private, checks=files.checks
            )
        except WorkerEnded as error:
            raise GaveUp(Words.of(NO_CHECKS, cause=error)) from None
        if self.loading.error:
            raise GaveUp(self.loading.error)

    def _check_parts(self, worker: Worker, scheme: list[ExerciseScheme]) -> None:
        for exercise in scheme:
            for position in range(len(exercise.parts)):
                if (exercise.name, position) not in self.parts:
                    self._check_part(worker, exercise.name, position)

    def _check_part(self, worker: Worker, name: str, position: int) -> None:
        try:
            self.parts[name, position] = self._ask(
                worker,
                "check_part",
                name=name,
                position=position,
                seed=self._setup.seed,
                has_one_stub=self._setup.lesson.defines_once(name),
            )
        except WorkerEnded as error:
            failure = PartResult(outcome="wrong", text=Words.of(message_of(error)))
            self.parts[name, position] = Message(part=failure)
            raise

    def _ask(self, worker: Worker, method: str, **arguments: object) -> Message:
        """Send a request that runs the student's code, and count the time that it takes."""
        limits = self._setup.limits
        began = time.monotonic()
        try:
            reply = worker.ask(method, min(limits.cell_seconds, self._seconds_left), **arguments)
        except WorkerEnded:
            self._count_time_since(began)
            raise
        self._count_time_since(began)
        return reply

    def _count_time_since(self, began: float) -> None:
        self._seconds_left -= time.monotonic() - began
        if self._seconds_left <= 0:
            raise GaveUp(Words.of(OUT_OF_TIME, seconds=self._setup.limits.seconds))
