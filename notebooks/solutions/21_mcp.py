"""Solutions. 21. MCP: tools from another program"""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from agentkit import Run
from agentkit.patterns import function_calling
from agentkit.tools import mcp_tools


def cafe_server():
    server = MCPServer("cafe", log_level=None)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def free_tables() -> int:
        """Count the free tables."""
        return 3

    @server.tool()
    def book_table(name: str) -> str:
        """Book a table."""
        return f"A table is booked for {name}."

    return server


def night_shift(task, server, model):
    with mcp_tools(server) as tools:
        safe = [each for each in tools if not each.needs_approval]
        return Run(function_calling, task, safe, model).finish()


def mend_the_shelf(run):
    return run.fork(2, "Salt Road is on shelf B4.")
