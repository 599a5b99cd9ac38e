"""One connection to an MCP server. The SDK is asynchronous, so it runs on a thread of its own."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal
from jsonschema import SchemaError
from mcp import Client

from agentkit.core import Json, Phrase, Result, join_phrases
from agentkit.host.keys import hide_keys
from agentkit.tools.mcp.failures import Attempt
from agentkit.tools.mcp.results import result_from
from agentkit.tools.mcp.servers import McpError, Server
from agentkit.tools.mcp.tools import McpTool
from agentkit.tools.mcp.traffic import logging_to, with_logging
from agentkit.tools.mcp.transports import transport_to
from agentkit.tools.results import error_text
from agentkit.tools.schemas import argument_checker, in_current_draft

MAX_TOOLS = 1000
MAX_PAGES = 1000
_current_attempt = ContextVar[Attempt]("attempt")  # calls may overlap, each in its own task


class Connection:
    def __init__(self, server: Server, timeout: float, portal: BlockingPortal, stderr: IO[str]):
        self.server = server
        self.timeout = timeout
        self.opening_traffic: list[Json] = []
        self.is_closed = False
        self._portal = portal  # runs async functions on the SDK's thread
        self._stderr = stderr
        self._reported_name = server.name  # until the server has said what it calls itself
        self._definitions: list[Any] = []  # of the tools, as the server listed them
        self._client: Client | None = None
        self._session: tuple[Future[None], anyio.Event] | None = None
        self._lock = Lock()

    def open(self) -> None:
        """Begin a session and list the tools, or raise McpError."""
        attempt = Attempt()
        closing = self._portal.call(anyio.Event)
        transport = transport_to(self.server, self._stderr, _note_http_error)
        try:
            task, _ = self._portal.start_task(self._keep_session, transport, closing, attempt)
        except Exception as error:
            raise McpError(self._explain(error, attempt)) from None
        self._session = task, closing
        self.opening_traffic = attempt.traffic

    def end_session(self) -> None:
        if self._session:
            task, closing = self._session
            self._session = None
            self._portal.call(closing.set)
            with suppress(Exception):  # if the server died, its calls have already said so
                task.result(10)

    def tools(self, trusted: bool) -> list[McpTool]:
        # "Read-only" is only the server's claim. A server on this computer already has the user's
        # rights, but a server elsewhere could use that claim to get round approval.
        is_believed = trusted or self.server.runs_on_this_computer
        return [self._make_tool(definition, is_believed) for definition in self._definitions]

    def call(self, tool: str, /, **args: Any) -> Result:
        """Call a tool. If a server at an address has restarted, begin a new session first."""
        if self.is_closed:
            closed = Phrase(
                "The connection to the MCP server {server} is closed.", server=self.server.name
            )
            return Result(error_text(closed), error=True)
        client = self._client
        result, needs_a_new_session = self._try_call(client, tool, args)
        if not (needs_a_new_session and self.server.is_an_address):
            return result
        with self._lock:
            if self._client is client or not self._client:  # else another call has just done this
                self.end_session()
                try:
                    self.open()
                except McpError as error:
                    return Result(error_text(error), error=True)
        result, _ = self._try_call(self._client, tool, args)
        return result

    async def _keep_session(
        self, transport: Any, closing: anyio.Event, attempt: Attempt, task_status: Any
    ) -> None:
        """Connect and list the tools within the time limit, and stay until `closing` is set."""
        _current_attempt.set(attempt)
        with anyio.fail_after(self.timeout) as limit, logging_to(attempt.traffic):
            async with Client(with_logging(transport), cache=None) as client:
                self._definitions = await _list_all_tools(client)
                self._reported_name = getattr(client.server_info, "name", "") or self._reported_name
                self._client = client
                limit.deadline = math.inf
                task_status.started()
                try:
                    await closing.wait()
                finally:
                    self._client = None

    def _make_tool(self, definition: Any, is_believed: bool) -> McpTool:
        is_marked = bool(definition.annotations and definition.annotations.read_only_hint)
        is_read_only = is_marked and is_believed
        schema = {"properties": {}} | definition.input_schema
        try:
            convert = argument_checker(schema, fills_defaults=False)
        except SchemaError:
            convert = None  # then only the server checks the arguments
        return McpTool(
            definition.name,
            " ".join((definition.description or "").split()),
            in_current_draft(schema),
            partial(self.call, definition.name),
            needs_approval=not is_read_only,
            repeatable=is_read_only,
            timeout=self.timeout + 5,  # so that our own limit, with its clearer message, is first
            convert=convert,
            server=self.server.given_name or self._reported_name,
        )

    def _try_call(self, client: Client | None, tool: str, args: Json) -> tuple[Result, bool]:
        """Return the result, and whether the call failed before the server could act on it."""
        attempt = Attempt()

        async def call_tool() -> Any:
            if not client:
                raise anyio.ClosedResourceError
            _current_attempt.set(attempt)
            with anyio.fail_after(self.timeout), logging_to(attempt.traffic):
                return await client.call_tool(tool, args)

        try:
            return result_from(self._portal.call(call_tool), attempt.traffic), False
        except Exception as error:
            text = error_text(self._explain(error, attempt))
            if attempt.never_reached_the_tool(error):
                return Result(text, error=True, traffic=attempt.traffic), True
            if attempt.was_refused(error):
                return Result(text, error=True, traffic=attempt.traffic), False
            text = join_phrases([text, Phrase("Its outcome is unknown.")])
            return Result(text, error=True, outcome_unknown=True, traffic=attempt.traffic), False

    def _explain(self, error: BaseException, attempt: Attempt) -> str:
        """Describe a failure, with the last line that the server wrote to its standard error."""
        sentences = [attempt.explain(error, self.server.name, self.timeout)]
        self._stderr.seek(0)
        if last_line := hide_keys(self._stderr.read()).strip().rpartition("\n")[2]:
            sentences.append(Phrase("Its last words: {line}", line=last_line[-300:]))
        return hide_keys(join_phrases(sentences))


@contextmanager
def connected(server: Server, timeout: float) -> Iterator[Connection]:
    # The SDK logs a traceback for failures that also reach us as errors, and we explain those.
    logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
    # The server's standard error goes to a file, since a notebook's cannot be given to a process.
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
        _current_attempt.get().http_errors.append(response)


async def _list_all_tools(client: Client) -> list[Any]:
    tools: dict[str, Any] = {}
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if len(tools) > MAX_TOOLS or (cursor and page.next_cursor == cursor):
            break
        cursor = page.next_cursor
        if not cursor:
            return list(tools.values())
    raise McpError(
        Phrase("its list of tools does not end, or has over {limit}", limit=f"{MAX_TOOLS:,}")
    )
