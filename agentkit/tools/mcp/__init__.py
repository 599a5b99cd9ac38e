"""Tools from a server of the Model Context Protocol, through the official SDK."""

from agentkit.tools.mcp.servers import McpError
from agentkit.tools.mcp.tools import McpTool, McpTools, mcp_tools

__all__ = ["McpError", "McpTool", "McpTools", "mcp_tools"]
