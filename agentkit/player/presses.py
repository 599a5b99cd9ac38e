"""Presses are carried out in order, on a thread, so that Pause and Stop can be heard meanwhile."""

from collections import deque
from collections.abc import Callable
from threading import Condition

from agentkit.core import ModelError, PatternError
from agentkit.core.threads import in_background
from agentkit.host.keys import hide_keys

MAX_WAITING = 50


class Presses:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.problem = ""  # what went wrong with the latest one
        self.is_busy = False
        self._waiting: deque[Callable[[], object]] = deque()
        self._condition, self._on_change = Condition(), on_change

    def add(self, work: Callable[[], object]) -> None:
        with self._condition:
            if len(self._waiting) < MAX_WAITING:
                self._waiting.append(work)
            if not self.is_busy:
                self.is_busy = True
                in_background(self._work)

    def drop_waiting(self) -> None:
        with self._condition:
            self._waiting.clear()

    def wait(self, seconds: float | None = None) -> bool:
        with self._condition:
            return self._condition.wait_for(lambda: not self.is_busy, seconds)

    def _work(self) -> None:
        while work := self._next():
            try:
                self.problem = ""
                work()
            except BaseException as error:  # a student's pattern may even call exit()
                self.problem = in_words(error)
        self._on_change()

    def _next(self) -> Callable[[], object] | None:
        with self._condition:
            self.is_busy = bool(self._waiting)
            self._condition.notify_all()
            return self._waiting.popleft() if self._waiting else None


def in_words(error: BaseException) -> str:
    is_ours = isinstance(error, ValueError | PatternError | ModelError)
    return hide_keys(str(error) if is_ours else f"{type(error).__name__}: {error}")
