"""Break out of a student's loop that never yields, and say where it was."""

import ctypes
import os
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agentkit.core import PatternError
from agentkit.core.runner import Runner

BUSY_SECONDS = 10.0  # of the processor's time, so that waiting for a slow library is not counted
LOOK_SECONDS = 0.5
_NOT_THE_STUDENTS = [
    str(Path(__file__).parents[1]),
    *map(sysconfig.get_path, ("stdlib", "purelib")),
]


class Stuck(PatternError):
    """The code went on and on."""


class _Break(BaseException):  # which the student's `except Exception` does not catch
    pass


@dataclass(eq=False)
class _Watch:
    thread: int
    busy_seconds: float
    is_stopped: Callable[[], bool]
    progress: Callable[[], object] | None
    seen: object = ...
    since: float = 0.0
    has_broken_in: bool = False

    def look(self) -> None:
        now = self.progress and self.progress()
        if now is not self.seen or (self.progress and not _is_in_a_pattern(self.thread)):
            self.seen, self.since = now, time.process_time()
        elif self.is_stopped() or time.process_time() - self.since > self.busy_seconds:
            self.has_broken_in = True
            _raise_in(self.thread, _Break)


_watches: set[_Watch] = set()
_lock = threading.Lock()


@contextmanager
def watchdog(
    busy_seconds: float,
    is_stopped: Callable[[], bool] = lambda: False,
    progress: Callable[[], object] | None = None,
) -> Iterator[None]:
    """Raise Stuck in this thread once it has been busy for so long, or soon after it is stopped.

    With `progress`, only a pattern's own code is watched, and a new value starts the clock again.
    """
    watch = _Watch(threading.get_ident(), busy_seconds, is_stopped, progress)
    _start_looking(os.getpid())
    try:
        try:
            with _lock:
                _watches.add(watch)
            yield
        finally:
            with _lock:
                _watches.discard(watch)
    except _Break as broken:
        if not watch.has_broken_in:  # it was a watchdog further out
            raise
        raise Stuck(_where(broken)) from None


@cache
def _start_looking(process: int) -> None:
    """One thread looks after all the watches, so that a step pays almost nothing for its own."""

    def look_at_each() -> None:
        with _lock:
            for watch in _watches:
                watch.look()

    def for_ever() -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            look_at_each()

    threading.Thread(target=for_ever, daemon=True).start()


def _is_in_a_pattern(thread: int) -> bool:
    """The runner's loop calls two things: the pattern, and its own code for a request."""
    frame, callee = sys._current_frames().get(thread), None
    while frame and frame.f_code is not Runner._drive.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):  # slow, and not to be broken
            return False
        frame, callee = frame.f_back, frame
    return bool(frame and callee and callee.f_code is not Runner._carry_out.__code__)


def _raise_in(thread: int, error: type[BaseException]) -> None:
    """As Ctrl-C does. Only the C API can do it to another thread."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


def is_the_students(file: str) -> bool:
    return not any(Path(file).is_relative_to(folder) for folder in _NOT_THE_STUDENTS)


def _where(broken: BaseException) -> str:
    frames = traceback.extract_tb(broken.__traceback__)
    own = [frame for frame in frames if is_the_students(frame.filename)]
    last = (own or frames)[-1]
    line = f": `{last.line}`" if last.line else ""
    return (
        f"{last.name}() is stuck at line {last.lineno}{line}. "
        "It went on without a `yield` or a `return`. Does a loop never end?"
    )
