"""Tools, which are the functions that a model can call.

`define` makes a tool from a function, `registry` holds tools by name, and `executor` runs them
safely. The other modules make tools from scripts, skills, web services and MCP servers.
"""

from agentkit.core import Tool, ToolError
from agentkit.tools.builtin import (
    calculator,
    current_time,
    file_reader,
    fixed_clock,
    local_search,
    python,
    read_file,
    search,
    web_search,
)
from agentkit.tools.define import tool
from agentkit.tools.descriptions import describe
from agentkit.tools.executor import Executor
from agentkit.tools.mcp import McpError, mcp_tools
from agentkit.tools.plugins import Plugin, http_tool, plugin_tools
from agentkit.tools.registry import Registry
from agentkit.tools.scripts import script_tool
from agentkit.tools.skill_files import skills

__all__ = [
    "Executor", "McpError", "Plugin", "Registry", "Tool", "ToolError", "calculator",
    "current_time", "describe", "file_reader", "fixed_clock", "http_tool", "local_search",
    "mcp_tools", "plugin_tools", "python", "read_file", "script_tool", "search", "skills", "tool",
    "web_search",
]  # fmt: skip
