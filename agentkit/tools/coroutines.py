"""Run the coroutine of an `async def` tool from ordinary code, with or without threads."""

import asyncio
from collections.abc import Coroutine
from threading import Lock
from typing import Any

from agentkit.core import Phrase, ToolError
from agentkit.core.threads import start_thread

Outcome = tuple[Any, BaseException | None]  # what a coroutine returned, or what it raised


class EventLoop:
    """An event loop that runs on a thread of its own if it can, and otherwise inline."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._has_thread = False
        self._lock = Lock()

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """Run the coroutine to its end, and return its value."""
        with self._lock:
            if not self._has_thread:
                self._has_thread = start_thread(self._loop.run_forever)
        wrapped = _outcome_of(coroutine)
        if self._has_thread:
            value, error = asyncio.run_coroutine_threadsafe(wrapped, self._loop).result()
        elif _is_inside_a_loop():
            value, error = _run_without_a_loop(wrapped)
        else:
            value, error = self._loop.run_until_complete(wrapped)
        if error:
            raise error
        return value


# All calls share one loop, because an async client belongs to the loop that first used it.
SHARED_LOOP = EventLoop()


async def _outcome_of(coroutine: Coroutine[Any, Any, Any]) -> Outcome:
    """Return the error instead of raising it, because a SystemExit would stop the loop."""
    try:
        return await coroutine, None
    except BaseException as error:
        return None, error


def _is_inside_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _run_without_a_loop(coroutine: Coroutine[Any, Any, Outcome]) -> Outcome:
    """Step through a coroutine by hand, which works for as long as it never has to wait.

    A notebook already runs a loop on this thread, and one thread cannot run two.
    """
    try:
        while coroutine.send(None) is None:  # None is how asyncio.sleep(0) lets others run
            pass
    except StopIteration as end:
        outcome: Outcome = end.value
        return outcome
    coroutine.close()
    raise ToolError(
        Phrase(
            "This async tool has to wait for something, which needs a thread, and Python cannot "
            "start one here. Write the tool with a plain def."
        )
    )
