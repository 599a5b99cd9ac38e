"""A way for a browser's request to wait, without a thread, until there is something new to draw."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count


class Notifier:
    """A version number that goes up at each change, and that requests can wait on."""

    def __init__(self) -> None:
        # Counting from the clock makes every version differ from those before a restart.
        self._versions = count(time.time_ns() // 1000)
        self.version = next(self._versions)
        self._waiters: set[Callable[[], object]] = set()

    def notify(self) -> None:
        """Wake every request that is waiting. Any thread may call this."""
        self.version = next(self._versions)
        for wake in self._waiters.copy():
            with suppress(RuntimeError):  # the server has been closed
                wake()

    async def wait_for_change(self, version: int, seconds: float) -> None:
        """Return when `version` is no longer the latest, or after `seconds`."""
        woken = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        self._waiters.add(wake)
        try:
            if version == self.version:
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), seconds)
        finally:
            self._waiters.remove(wake)
