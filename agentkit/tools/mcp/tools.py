"""From what an MCP server lists to our tools. The SDK is slow to import, so it comes in late."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agentkit.core import Json, Phrase, Tool
from agentkit.core.threads import start_thread
from agentkit.tools.mcp.servers import McpError, Server, names_a_file, servers_in
from agentkit.tools.registry import with_distinct_names
from agentkit.tools.schemas import argument_checker, in_current_draft

if TYPE_CHECKING:
    from agentkit.tools.mcp.connection import Connection


@dataclass(frozen=True, eq=False)
class McpTool(Tool):
    """It runs in a server, with whatever that server may reach."""

    server: str = field(default="", repr=False)  # tells it from another server's of its name


class McpTools(list[Tool]):
    traffic: list[Json]  # the protocol's messages, up to the end of the list of tools


@contextmanager
def mcp_tools(
    target: Any,
    *,
    timeout: float = 30.0,
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    trusted: bool = False,
) -> Iterator[McpTools]:
    """The tools of an MCP server, for as long as the `with` lasts.

    Args:
        target: A command, as a list of words; an http(s) address; an MCPServer object; or a JSON
            file that lists servers under "mcpServers".
        timeout: Seconds to wait for it to start, and for each call.
        env: Variables for a command. Of ours it gets only PATH, HOME and the like, and no key.
        headers: HTTP headers for an address, such as Authorization.
        trusted: Believe a server on another computer when it marks a tool as read-only.
    """
    if not start_thread(lambda: None):
        raise McpError(Phrase("MCP needs a thread, and Python cannot start one here."))
    from agentkit.tools.mcp.connection import connected

    problems: list[str] = []
    servers = servers_in(Path(target), problems) if names_a_file(target) else [Server(target)]
    with ExitStack() as stack:
        connections = []
        for server in servers:
            given: Json = {"env": {**server.env, **(env or {})}}
            given["headers"] = {**server.headers, **(headers or {})}
            try:
                connections.append(
                    stack.enter_context(connected(replace(server, **given), timeout))
                )
            except McpError as error:
                problems.append(str(error))
        if not connections:
            raise McpError("\n".join(problems))
        for problem in problems:
            logging.getLogger("agentkit").warning("%s Its tools are left out.", problem)
        found = [_as_tool(listed, each, trusted) for each in connections for listed in each.listed]
        tools = McpTools(with_distinct_names(found))
        tools.traffic = [message for each in connections for message in each.opening_traffic]
        yield tools


def _as_tool(listed: Any, connection: "Connection", trusted: bool) -> Tool:
    from jsonschema import SchemaError

    # The mark is only the server's word. A server on this computer already has the user's
    # rights, but one elsewhere could use the mark to get round approval.
    is_marked = bool(listed.annotations and listed.annotations.read_only_hint)
    is_read_only = is_marked and (trusted or connection.server.runs_on_this_computer)
    schema, convert = {"properties": {}} | listed.input_schema, None
    with suppress(SchemaError):  # then it is the server that checks the arguments
        convert = argument_checker(schema, fills_defaults=False)
    return McpTool(
        listed.name,
        " ".join((listed.description or "").split()),
        in_current_draft(schema),
        partial(connection.call, listed.name),
        needs_approval=not is_read_only,
        repeatable=is_read_only,
        timeout=connection.timeout + 5,  # its own limit comes first, and says more
        convert=convert,
        server=connection.server.given_name or connection.reported_name,
    )
