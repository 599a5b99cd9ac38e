"""From what an MCP server lists to our tools. The SDK is slow to import, so it comes in late."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from agentkit.core import Json, Tool
from agentkit.tools.schemas import checker

if TYPE_CHECKING:
    from agentkit.tools.mcp.connection import Connection


class McpError(ValueError):
    """The server could not be started or reached. The message says why."""


class McpTool(Tool):
    """It runs in a server, with whatever that server may reach."""


class McpTools(list[Tool]):
    traffic: list[Json]  # the protocol's messages, up to the end of the list of tools


@contextmanager
def mcp_tools(
    target: Any, *, timeout: float = 30.0, env: Mapping[str, str] | None = None
) -> Iterator[McpTools]:
    """The tools of an MCP server, for as long as the `with` lasts.

    Args:
        target: A command, as a list of words; an http(s) address; or an MCPServer object.
        timeout: Seconds to wait for it to start, and for each call.
        env: Variables for a command. Of ours it gets only PATH, HOME and the like, and no key.
    """
    from agentkit.tools.mcp.connection import connected

    with connected(target, timeout, dict(env or {})) as connection:
        tools = McpTools(_as_tool(listed, connection) for listed in connection.listed)
        tools.traffic = connection.opening
        yield tools


def _as_tool(listed: Any, connection: "Connection") -> Tool:
    from jsonschema import Draft202012Validator, SchemaError

    # Only the server's word, but it is all that there is. Silence means that a person is asked.
    is_read_only = bool(listed.annotations and listed.annotations.read_only_hint)
    schema, convert = {"properties": {}} | listed.input_schema, None
    with suppress(SchemaError):  # then it is the server that checks the arguments
        Draft202012Validator.check_schema(schema)
        convert = checker(schema, fills_defaults=False)
    return McpTool(
        listed.name,
        " ".join((listed.description or "").split()),
        schema,
        partial(connection.call, listed.name),
        needs_approval=not is_read_only,
        repeatable=is_read_only,
        timeout=connection.timeout + 5,  # its own limit comes first, and says more
        convert=convert,
    )
