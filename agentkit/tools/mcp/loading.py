"""Connect to MCP servers, and offer their tools for as long as a `with` block lasts."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from agentkit.core import Phrase, join_phrases, message_of
from agentkit.core.threads import start_thread
from agentkit.host.browser import NotInBrowser
from agentkit.host.language import gettext
from agentkit.tools.mcp.servers import McpError, Server, names_a_file, servers_in
from agentkit.tools.mcp.tools import McpTools
from agentkit.tools.registry import with_distinct_names


@contextmanager
def mcp_tools(
    target: Any,
    *,
    timeout: float = 30.0,
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    trusted: bool = False,
) -> Iterator[McpTools]:
    """Connect to an MCP server and give its tools, which work until the `with` block ends.

    Args:
        target: A command, as a list of words; an http(s) address; an MCPServer object; or a JSON
            file that lists servers under "mcpServers".
        timeout: How many seconds to wait for the server to start, and for each call.
        env: Environment variables for a command. Of our own variables it gets only PATH, HOME
            and the like, and no key.
        headers: HTTP headers for an address, such as Authorization.
        trusted: Believe a server on another computer when it marks a tool as read-only.
    """
    if not start_thread(lambda: None):  # find out now, before the SDK tries to start its own
        raise NotInBrowser(Phrase("MCP needs a thread, which a browser cannot start."))
    from agentkit.tools.mcp.connection import connected  # this imports the SDK

    problems: list[str] = []
    servers = servers_in(Path(target), problems) if names_a_file(target) else [Server(target)]
    with ExitStack() as stack:
        connections = []
        for entry in servers:
            server = replace(
                entry,
                env={**entry.env, **(env or {})},
                headers={**entry.headers, **(headers or {})},
            )
            try:
                connections.append(stack.enter_context(connected(server, timeout)))
            except McpError as error:
                problems.append(message_of(error))
        if not connections:
            raise McpError(join_phrases(problems, "\n"))
        for problem in problems:
            warning = gettext("{problem} Its tools are left out.", problem=problem)
            logging.getLogger("agentkit").warning(warning)
        found = [tool for connection in connections for tool in connection.tools(trusted)]
        tools = McpTools(with_distinct_names(found))
        tools.traffic = [item for connection in connections for item in connection.opening_traffic]
        yield tools
