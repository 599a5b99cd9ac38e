"""One connection to an MCP server. The SDK is asynchronous, so it gets a thread of its own."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any

import anyio
import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError

from agentkit.core import Json, Result
from agentkit.host.keys import hide_keys
from agentkit.tools.mcp.results import result_from
from agentkit.tools.mcp.servers import MAX_MESSAGE_BYTES, TOO_LARGE, McpError, Server
from agentkit.tools.mcp.traffic import logging_to, with_logging
from agentkit.tools.mcp.transports import transport_to

MAX_TOOLS = MAX_PAGES = 1000
_http_errors = ContextVar[list[Any]]("refusals")  # the HTTP errors that this task's requests got


class Connection:
    def __init__(self, server: Server, timeout: float, portal: BlockingPortal, stderr: IO[str]):
        self.server, self.timeout, self._portal, self._stderr = server, timeout, portal, stderr
        self.reported_name = server.name  # until the server has said what it calls itself
        self.listed: list[Any] = []
        self.opening_traffic: list[Json] = []
        self.is_closed = False
        self._client: Client | None = None
        self._session: tuple[Future[None], anyio.Event] | None = None
        self._lock = Lock()

    def open(self) -> None:
        """Begin a session and list the tools, or raise McpError."""
        self.opening_traffic, closing = [], self._portal.call(anyio.Event)
        transport = transport_to(self.server, self._stderr, _note_http_error)
        http_errors: list[Any] = []
        try:
            task, _ = self._portal.start_task(self._keep_session, transport, closing, http_errors)
        except Exception as error:
            raise McpError(self._explain(error, http_errors)) from None
        self._session = task, closing

    def end_session(self) -> None:
        if self._session:
            (task, closing), self._session = self._session, None
            self._portal.call(closing.set)
            with suppress(Exception):  # a server that died has been reported by its calls
                task.result(10)

    async def _keep_session(
        self, transport: Any, closing: anyio.Event, http_errors: list[Any], task_status: Any
    ) -> None:
        """Connect and list the tools, within the time limit, and then stay until `closing`."""
        _http_errors.set(http_errors)
        with anyio.fail_after(self.timeout) as limit, logging_to(self.opening_traffic):
            async with Client(with_logging(transport), cache=None) as client:
                self.listed = await _list_all_tools(client)
                self.reported_name = getattr(client.server_info, "name", "") or self.reported_name
                self._client, limit.deadline = client, math.inf
                task_status.started()
                try:
                    await closing.wait()
                finally:
                    self._client = None

    def call(self, tool: str, /, **args: Any) -> Result:
        """Call a tool. If a server at an address has restarted, begin a new session first."""
        if self.is_closed:
            name = self.server.name
            return Result(f"Error: The connection to the MCP server {name} is closed.", True)
        client = self._client
        result, needs_a_new_session = self._try_call(client, tool, args)
        if not (needs_a_new_session and self.server.is_an_address):
            return result
        with self._lock:
            if self._client is client or not self._client:  # else another call has just done it
                self.end_session()
                try:
                    self.open()
                except McpError as error:
                    return Result(f"Error: {error}", True)
        return self._try_call(self._client, tool, args)[0]

    def _try_call(self, client: Client | None, tool: str, args: Json) -> tuple[Result, bool]:
        """Return the result, and whether the call failed before the server could act on it."""
        traffic: list[Json] = []
        http_errors: list[Any] = []

        async def ask() -> Any:
            if not client:
                raise anyio.ClosedResourceError
            _http_errors.set(http_errors)
            with anyio.fail_after(self.timeout), logging_to(traffic):
                return await client.call_tool(tool, args)

        try:
            return result_from(self._portal.call(ask), traffic), False
        except Exception as error:
            text = f"Error: {self._explain(error, http_errors)}"
            was_not_sent = not traffic or isinstance(error.__cause__, httpx2.ConnectError)
            if was_not_sent or any(map(_has_lost_the_session, http_errors)):
                return Result(text, True, traffic=traffic), True
            if _is_a_refusal(error, traffic, http_errors):
                return Result(text, True, traffic=traffic), False
            text += " Its outcome is unknown."
            return Result(text, True, outcome_unknown=True, traffic=traffic), False

    def _explain(self, error: BaseException, http_errors: list[Any]) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if _is_too_large(error):
            cause = TOO_LARGE
        elif http_errors and http_errors[-1].status_code in (401, 403):
            cause = "refused access: it needs a key or token in its headers"
        elif isinstance(error, TimeoutError | RequestTimeoutError):
            cause = f"gave no answer in {self.timeout:g} s"
        elif isinstance(error, FileNotFoundError):
            cause = "cannot be started: there is no such program"
        elif isinstance(error, ConnectionClosedError | anyio.ClosedResourceError):
            cause = "has stopped, or cannot be reached"
        else:
            cause = f"failed: {str(error).rstrip('.') or type(error).__name__}"
        self._stderr.seek(0)
        last_line = hide_keys(self._stderr.read()).strip().rpartition("\n")[2][-300:]
        ending = f" Its last words: {last_line}" if last_line else ""
        return hide_keys(f"The MCP server {self.server.name} {cause}.{ending}")


@contextmanager
def connected(server: Server, timeout: float) -> Iterator[Connection]:
    # The SDK logs a traceback for failures that also reach us as errors, and we explain those.
    logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
    # In a file, since a notebook's standard error cannot be handed to a process.
    with (
        TemporaryFile("a+", encoding="utf-8", errors="replace") as stderr,
        start_blocking_portal() as portal,
    ):
        connection = Connection(server, timeout, portal, stderr)
        connection.open()
        try:
            yield connection
        finally:
            connection.is_closed = True
            connection.end_session()
            portal.call(portal.stop, True)


def _note_http_error(response: Any) -> None:
    if response.request.method == "POST":
        _http_errors.get().append(response)


def _has_lost_the_session(response: Any) -> bool:
    """Recognise a restarted server. It should answer 404, but many answer 400."""
    return response.status_code in (400, 404) and "mcp-session-id" in response.request.headers


def _is_a_refusal(error: Exception, traffic: list[Json], http_errors: list[Any]) -> bool:
    """Say whether the server itself answered with an error, so that the outcome is known."""
    has_answered = type(error) is MCPError and any("error" in m["message"] for m in traffic)
    has_crashed = any(response.status_code >= 500 for response in http_errors)
    return has_answered and not has_crashed and not _is_too_large(error)


def _is_too_large(error: BaseException) -> bool:
    words = f"{error} {error.__cause__}"
    return TOO_LARGE in words or str(MAX_MESSAGE_BYTES) in words  # the second is the SDK's


async def _list_all_tools(client: Client) -> list[Any]:
    tools: dict[str, Any] = {}
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if len(tools) > MAX_TOOLS or (cursor and page.next_cursor == cursor):
            break
        if not (cursor := page.next_cursor):
            return list(tools.values())
    raise McpError(f"its list of tools does not end, or has over {MAX_TOOLS:,}")
