"""The three transports to an MCP server: a command's pipes, HTTP, or an object in this process."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import IO, Any

import httpx2
from mcp.client._memory import InMemoryTransport
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer

from agentkit.core import Phrase
from agentkit.host.keys import remember_secrets_in
from agentkit.tools.mcp.failures import ResponseTooLarge
from agentkit.tools.mcp.pipes import over_pipes
from agentkit.tools.mcp.servers import MAX_MESSAGE_BYTES, McpError, Server


def transport_to(server: Server, stderr: IO[str], on_http_error: Callable[[Any], None]) -> Any:
    """Choose the transport. `on_http_error` gets each HTTP response with an error status."""
    remember_secrets_in(server.env)
    remember_secrets_in(server.headers)
    if isinstance(server.target, MCPServer):
        return InMemoryTransport(server.target)
    if server.is_an_address:
        return _over_http(server, on_http_error)
    if not (isinstance(server.target, list | tuple) and server.target):
        raise McpError(
            Phrase(
                "An MCP server is an address that begins with http:// or https://, "
                'or a command as a list of words, such as ["python", "server.py"].'
            )
        )
    return over_pipes(server, stderr)


@asynccontextmanager
async def _over_http(server: Server, on_http_error: Callable[[Any], None]) -> AsyncIterator[Any]:
    async def inspect_response(response: Any) -> None:
        if response.status_code >= 400:
            on_http_error(response)
        if "text/event-stream" not in response.headers.get("content-type", ""):
            # The SDK limits the size of a stream's events, but not of any other response.
            response.stream = _SizeLimitedStream(response.stream)

    def make_client(**_: object) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers={"Accept-Encoding": "identity"} | server.headers,
            trust_env=not server.runs_on_this_computer,  # a proxy would capture even loopback
            timeout=None,  # the caller has a limit
            event_hooks={"response": [inspect_response]},
        )

    limit: Any = {"max_sse_event_size": MAX_MESSAGE_BYTES}
    if server.uses_sse:
        factory: Any = make_client
        async with sse_client(server.target, httpx_client_factory=factory, **limit) as streams:
            yield streams
        return
    async with (
        make_client() as http,
        streamable_http_client(
            server.target, http_client=http, keep_open_on_network_error=True, **limit
        ) as streams,
    ):
        yield streams


class _SizeLimitedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_MESSAGE_BYTES:
                raise ResponseTooLarge("Message too large")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
