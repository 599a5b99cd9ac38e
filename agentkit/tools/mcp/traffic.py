"""Log the protocol's messages as they pass, so that the Inside view shows what was really sent."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any, Self

from agentkit.core import Json

MAX_MESSAGE_CHARS = 20_000
_current_log: ContextVar[list[Json] | None] = ContextVar("traffic", default=None)


@contextmanager
def logging_to(traffic: list[Json]) -> Iterator[None]:
    """Add to `traffic` each message that this task sends, and each response to one."""
    token = _current_log.set(traffic)
    try:
        yield
    finally:
        _current_log.reset(token)


@asynccontextmanager
async def with_logging(transport: Any) -> AsyncIterator[Any]:
    """Wrap a transport, so that the messages on both of its streams are logged."""
    # Calls may overlap, so a response finds its log by the id of its request.
    open_requests: dict[object, list[Json]] = {}
    async with transport as (incoming, outgoing):
        yield _LoggedStream(incoming, open_requests), _LoggedStream(outgoing, open_requests)


class _LoggedStream:
    """One of the SDK's streams, which logs the messages that pass through it."""

    def __init__(self, stream: Any, open_requests: dict[object, list[Json]]) -> None:
        self._stream = stream
        self._open_requests = open_requests

    async def send(self, item: Any) -> None:
        id = getattr(item.message, "id", None)
        if (traffic := _current_log.get()) is not None:
            traffic.append(_entry("client", item.message))
            self._open_requests[id] = traffic
        await self._stream.send(item)

    async def receive(self) -> Any:
        return self._log_if_a_response(await self._stream.receive())

    async def __anext__(self) -> Any:
        return self._log_if_a_response(await anext(self._stream))

    def _log_if_a_response(self, item: Any) -> Any:
        message = getattr(item, "message", None)
        id = None if hasattr(message, "method") else getattr(message, "id", None)
        if id is not None and id in self._open_requests:
            self._open_requests.pop(id).append(_entry("server", message))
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
    if len(text) > MAX_MESSAGE_CHARS:
        return {
            "from": sender,
            "message": f"{text[:MAX_MESSAGE_CHARS]} [cut, of {len(text):,} characters]",
        }
    return {"from": sender, "message": json.loads(text)}
