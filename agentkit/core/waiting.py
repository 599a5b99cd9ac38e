"""Let one branch wait without blocking the others.

The runner's own methods are generators too. They yield an `Event` when there is something to show,
and a `Wait` when they cannot go on yet. Neither of these is ever seen by the pattern.
"""

from collections.abc import Generator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from agentkit.core.events import Event

T = TypeVar("T")


@dataclass
class Wait:
    """A branch cannot go on until this I/O is done. If there is no I/O, it waits for a person."""

    io: list[Future[Any]] = field(default_factory=list)


Work = Generator[Event | Wait, None, T]  # a piece of the runner's work that returns a T in the end


def result_of(future: Future[T]) -> Work[T]:
    """Wait until the future is done, and return its result."""
    yield Wait([future])  # always wait once, so that the order of events does not depend on timing
    while not future.done():
        yield Wait([future])
    return future.result()


def side_by_side(branches: list[Work[Any]], limit: int) -> Work[list[Any]]:
    """Advance each branch in turn until it must wait. Return the branches' results in order."""
    unfinished = dict(enumerate(branches))
    results: list[Any] = [None] * len(branches)
    busy: dict[int, list[Future[Any]]] = {}  # the I/O that each branch waits for
    while unfinished:
        for number, branch in list(unfinished.items()):
            busy.pop(number, None)  # only the other branches count against the limit
            if len(busy) >= limit:
                continue
            try:
                while isinstance(signal := next(branch), Event):
                    yield signal
                if signal.io:
                    busy[number] = signal.io
            except StopIteration as end:
                results[number] = end.value
                del unfinished[number]
        if unfinished:
            yield Wait([future for io in busy.values() for future in io])
    return results
