"""A queue of button presses, which are carried out one at a time, in order.

The work is done on another thread, so that Pause and Stop can act while it goes on. Where Python
has no threads, as in a browser, each press is carried out before `add` returns.
"""

from collections import deque
from collections.abc import Callable
from threading import Condition

from agentkit.core import ModelError, PatternError
from agentkit.core.phrase import Phrase, message_of
from agentkit.core.threads import in_background
from agentkit.host.browser import NotInBrowser
from agentkit.host.keys import hide_keys

MAX_WAITING = 50  # further presses are ignored


class Presses:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.problem = ""  # what went wrong with the latest press
        self.is_busy = False
        self._waiting: deque[Callable[[], object]] = deque()
        self._condition = Condition()
        self._on_change = on_change

    def add(self, work: Callable[[], object]) -> None:
        with self._condition:
            if len(self._waiting) < MAX_WAITING:
                self._waiting.append(work)
            if self.is_busy:
                return
            self.is_busy = True
        in_background(self._work_until_empty)

    def drop_waiting(self) -> None:
        with self._condition:
            self._waiting.clear()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until every press has been carried out. Return False if the time ran out first."""
        with self._condition:
            return self._condition.wait_for(lambda: not self.is_busy, seconds)

    def _work_until_empty(self) -> None:
        while work := self._take_next():
            try:
                self.problem = ""
                work()
            except BaseException as error:  # a student's pattern may even call exit()
                self.problem = describe_error(error)
        self._on_change()

    def _take_next(self) -> Callable[[], object] | None:
        with self._condition:
            if self._waiting:
                return self._waiting.popleft()
            self.is_busy = False
            self._condition.notify_all()
            return None


def describe_error(error: BaseException) -> str:
    """Return the message to show for an error. An unexpected error is shown with its type."""
    if isinstance(error, ValueError | PatternError | ModelError | NotInBrowser):
        return hide_keys(message_of(error))
    return hide_keys(Phrase("{type}: {message}", type=type(error).__name__, message=error))
