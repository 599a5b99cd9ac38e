"""An invented library behind an MCP server, for the page's example.

The server is an object in this process, so nothing is started. The protocol is the real one.
"""

from agentkit.core import Result
from agentkit.tools.define import tool
from agentkit.tools.mcp import mcp_tools

SHELVES = {"salt road": "B4", "winter sun": "F2"}


@tool(repeatable=True)
def find_book(title: str) -> Result:
    """Say on which shelf of the library a book stands."""
    from mcp.server import MCPServer

    server = MCPServer("library", log_level=None)
    server.add_tool(_look_up_shelf, "find_book")
    with mcp_tools(server) as (server_tool,):
        result: Result = server_tool(title=title)
    return result


def _look_up_shelf(title: str) -> str:
    shelf = SHELVES.get(title.lower().strip())
    return f"{title} is on shelf {shelf}." if shelf else f"The library has no book named {title}."
