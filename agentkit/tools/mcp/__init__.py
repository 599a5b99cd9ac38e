"""Tools from a server of the Model Context Protocol, through the official SDK."""

from agentkit.tools.mcp.tools import McpError, McpTool, McpTools, mcp_tools

__all__ = ["McpError", "McpTool", "McpTools", "mcp_tools"]
