"""One connection to an MCP server. The SDK is asynchronous, so it gets a thread of its own."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import Any, TextIO

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError

from agentkit.core import Json, Result
from agentkit.host.keys import hide_keys
from agentkit.tools.mcp.tap import listening, tapped
from agentkit.tools.mcp.tools import McpError
from agentkit.tools.mcp.transports import name_of, transport_to

MOST_TOOLS = MOST_PAGES = 1000


class Connection:
    def __init__(self, name: str, timeout: float, portal: BlockingPortal, stderr: TextIO) -> None:
        self.name, self.timeout, self._portal, self._stderr = name, timeout, portal, stderr
        self.listed: list[Any] = []
        self.opening: list[Json] = []
        self._client: Client | None = None

    async def hold(self, transport: Any, closing: anyio.Event, task_status: Any) -> None:
        """Connect and list the tools, within the time limit, and then stay until `closing`."""
        with anyio.fail_after(self.timeout) as limit, listening(self.opening):
            async with Client(tapped(transport), cache=None) as client:
                self.listed = await _every_tool(client)
                self._client, limit.deadline = client, math.inf
                task_status.started()
                try:
                    await closing.wait()
                finally:
                    self._client = None

    def call(self, tool: str, /, **args: Any) -> Result:
        if not (client := self._client):
            return Result(f"Error: The connection to the MCP server {self.name} is closed.", True)
        traffic: list[Json] = []

        async def ask() -> Any:
            with anyio.fail_after(self.timeout), listening(traffic):
                return await client.call_tool(tool, args)

        try:
            reply = self._portal.call(ask)
        except Exception as error:
            is_refusal = type(error) is MCPError and any("error" in m["message"] for m in traffic)
            is_unknown = bool(traffic) and not is_refusal
            text = f"Error: {self.explained(error)}" + " Its outcome is unknown." * is_unknown
            return Result(text, True, outcome_unknown=is_unknown, traffic=traffic)
        return Result(_text_of(reply), reply.is_error, traffic=traffic)

    def explained(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError | RequestTimeoutError):
            cause = f"gave no answer in {self.timeout:g} s"
        elif isinstance(error, FileNotFoundError):
            cause = "cannot be started: there is no such program"
        elif isinstance(error, ConnectionClosedError | anyio.ClosedResourceError):
            cause = "has stopped, or cannot be reached"
        else:
            cause = f"failed: {str(error).rstrip('.') or type(error).__name__}"
        self._stderr.seek(0)
        last_words = self._stderr.read().strip().rpartition("\n")[2][-300:]
        ending = f" Its last words: {last_words}" * bool(last_words)
        return hide_keys(f"The MCP server {self.name} {cause}.{ending}")


@contextmanager
def connected(target: Any, timeout: float, env: dict[str, str]) -> Iterator[Connection]:
    # In a file, since a notebook's standard error cannot be handed to a process.
    with (
        TemporaryFile("a+", encoding="utf-8", errors="replace") as stderr,
        start_blocking_portal() as portal,
    ):
        transport = transport_to(target, env, stderr)
        connection = Connection(name_of(target), timeout, portal, stderr)
        closing = portal.call(anyio.Event)
        try:
            held, _ = portal.start_task(connection.hold, transport, closing)
        except Exception as error:
            raise McpError(connection.explained(error)) from None
        try:
            yield connection
        finally:
            portal.call(closing.set)
            with suppress(Exception):  # a server that died has been reported by its calls
                held.result(10)
            portal.call(portal.stop, True)


async def _every_tool(client: Client) -> list[Any]:
    tools: dict[str, Any] = {}
    cursor = None
    for _ in range(MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if len(tools) > MOST_TOOLS or (cursor and page.next_cursor == cursor):
            break
        if not (cursor := page.next_cursor):
            return list(tools.values())
    raise McpError(f"its list of tools does not end, or has over {MOST_TOOLS:,}")


def _text_of(reply: Any) -> str:
    parts = [
        getattr(getattr(part, "resource", part), "text", None)
        or str(getattr(part, "uri", ""))
        or f"({part.type}, which is not text)" * (part.type != "text")
        for part in reply.content
    ]
    if not parts and reply.structured_content is not None:
        return json.dumps(reply.structured_content, ensure_ascii=False)
    return "\n".join(parts) or "(The result is empty.)"
