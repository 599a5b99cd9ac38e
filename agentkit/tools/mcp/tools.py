"""The classes for the tools that come from an MCP server."""

from dataclasses import dataclass, field

from agentkit.core import Json, Tool


@dataclass(frozen=True, eq=False)
class McpTool(Tool):
    """A tool that runs in a server, and so can reach whatever that server can."""

    server: str = field(default="", repr=False)  # tells apart two servers' tools of the same name


class McpTools(list[Tool]):
    """A list of tools, with the protocol's messages from connecting and listing them."""

    traffic: list[Json]
