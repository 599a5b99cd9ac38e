"""The delay between two events during Play, which any button can cut short."""

import asyncio
import threading
from collections.abc import Callable


class Pacer:
    """With threads, Play sleeps between events on a thread of its own.

    In a browser there are no threads, and Play runs on the event loop that also delivers the
    clicks. Sleeping there would freeze Pause, so Play sets a timer on that loop and returns.
    """

    def __init__(self) -> None:
        self.seconds: float | None = None  # between events, or None while the player is paused
        self._changed = threading.Event()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def has_timer(self) -> bool:
        return self._timer is not None

    def change_to(self, seconds: float | None) -> None:
        """Set a new pace, and end the delay that is in progress."""
        self.seconds = seconds
        self._changed.set()
        self.cancel_timer()

    def sleep(self) -> None:
        self._changed.clear()
        if seconds := self.seconds:
            self._changed.wait(seconds)

    def set_timer(self, callback: Callable[[], None]) -> bool:
        """Have this thread's event loop call back after the delay. Return False if it has none."""
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            return False
        self._timer = loop.call_later(self.seconds or 0, callback)
        return True

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
