"""How branches wait without blocking one another. Only I/O leaves the pattern's thread."""

from collections.abc import Generator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from agentkit.core.events import Event

T = TypeVar("T")


@dataclass
class Wait:
    """A branch cannot go on until this I/O is done. With no I/O, it waits for a person."""

    io: list[Future[Any]] = field(default_factory=list)


Work = Generator[Event | Wait, None, T]  # the runner at work on something that gives a T


def result_of(future: Future[T]) -> Work[T]:
    yield Wait([future])  # even if it is done, so that the order of events owes nothing to luck
    while not future.done():
        yield Wait([future])
    return future.result()


def side_by_side(branches: list[Work[Any]], limit: int) -> Work[list[Any]]:
    """Take each branch in turn as far as it can go. Return their results in order."""
    unfinished = dict(enumerate(branches))
    results: list[Any] = [None] * len(branches)
    busy: dict[int, list[Future[Any]]] = {}  # the I/O that each branch waits for
    while unfinished:
        for number, branch in list(unfinished.items()):
            busy.pop(number, None)  # only the others count against the limit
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
