"""Copy the protocol's messages as they pass, so that Inside shows what was really sent."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any, Self

from agentkit.core import Json

MOST_CHARS = 20_000  # of one message
_listener: ContextVar[list[Json] | None] = ContextVar("listener", default=None)


@contextmanager
def listening(traffic: list[Json]) -> Iterator[None]:
    """What this task sends, and the answers to it, are added to `traffic`."""
    token = _listener.set(traffic)
    try:
        yield
    finally:
        _listener.reset(token)


@asynccontextmanager
async def tapped(transport: Any) -> AsyncIterator[Any]:
    askers: dict[object, list[Json]] = {}  # by the id of the request, since calls may overlap
    async with transport as (incoming, outgoing):
        yield _Tapped(incoming, askers), _Tapped(outgoing, askers)


class _Tapped:
    def __init__(self, stream: Any, askers: dict[object, list[Json]]) -> None:
        self._stream, self._askers = stream, askers

    async def send(self, item: Any) -> None:
        id = getattr(item.message, "id", None)
        if (traffic := _listener.get()) is not None:
            traffic.append(_entry("client", item.message))
            self._askers[id] = traffic
        await self._stream.send(item)

    async def receive(self) -> Any:
        return self._noted(await self._stream.receive())

    async def __anext__(self) -> Any:
        return self._noted(await anext(self._stream))

    def _noted(self, item: Any) -> Any:
        message = getattr(item, "message", None)
        id = None if hasattr(message, "method") else getattr(message, "id", None)
        if id is not None and id in self._askers:
            self._askers.pop(id).append(_entry("server", message))
        return item

    def __aiter__(self) -> Self:
        return self

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._stream.aclose()


def _entry(sender: str, message: Any) -> Json:
    text = message.model_dump_json(by_alias=True, exclude_unset=True)
    if len(text) > MOST_CHARS:
        return {
            "from": sender,
            "message": f"{text[:MOST_CHARS]} [cut, of {len(text):,} characters]",
        }
    return {"from": sender, "message": json.loads(text)}
