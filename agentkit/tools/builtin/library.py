"""An invented library behind an MCP server, for the page's example.

The server is an object in this process, so no program is started, but the protocol is the real
one. The tool uses the SDK's client directly, because `mcp_tools` would need a thread.
"""

from agentkit.core import Json, Result
from agentkit.tools.define import tool

SHELVES = {"salt road": "B4", "winter sun": "F2"}


@tool(repeatable=True)
async def find_book(title: str) -> Result:
    """Say on which shelf of the library a book stands."""
    from mcp import Client
    from mcp.client._memory import InMemoryTransport
    from mcp.server import MCPServer

    from agentkit.tools.mcp.results import result_from
    from agentkit.tools.mcp.traffic import logging_to, with_logging

    server = MCPServer("library", log_level=None)
    server.add_tool(_look_up_shelf, "find_book")
    traffic: list[Json] = []
    async with Client(with_logging(InMemoryTransport(server)), cache=None) as client:
        await client.list_tools()
        with logging_to(traffic):
            reply = await client.call_tool("find_book", {"title": title})
    return result_from(reply, traffic)


# This is async because the server would run a plain function on a thread.
async def _look_up_shelf(title: str) -> str:
    shelf = SHELVES.get(title.lower().strip())
    return f"{title} is on shelf {shelf}." if shelf else f"The library has no book named {title}."
