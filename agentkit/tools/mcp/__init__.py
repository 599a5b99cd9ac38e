"""Tools from a server of the Model Context Protocol (MCP), through the official SDK.

`loading` has `mcp_tools`, which opens a `connection` to each of the `servers` that a user names.
Only `connection` and the modules below it import the SDK, which is slow to load.
"""

from agentkit.tools.mcp.loading import mcp_tools
from agentkit.tools.mcp.servers import McpError
from agentkit.tools.mcp.tools import McpTool, McpTools

__all__ = ["McpError", "McpTool", "McpTools", "mcp_tools"]
