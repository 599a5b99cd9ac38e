"""Lets a browser's request wait, with no thread, until there is something new to draw."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count


class Notifier:
    def __init__(self) -> None:
        self._numbers = count(time.time_ns() // 1000)  # unlike any from before a restart
        self.latest = next(self._numbers)
        self._waiting: set[Callable[[], object]] = set()

    def notify(self) -> None:
        """From any thread."""
        self.latest = next(self._numbers)
        for wake in self._waiting.copy():
            with suppress(RuntimeError):  # the server has been closed
                wake()

    async def after(self, number: int, seconds: float) -> None:
        woken = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        self._waiting.add(wake)
        try:
            if number == self.latest:
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), seconds)
        finally:
            self._waiting.remove(wake)
