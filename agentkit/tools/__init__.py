"""Tools: how to make one, hold several, and run them safely; and the built-in ones."""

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
from agentkit.tools.executor import Executor
from agentkit.tools.mcp import McpError, mcp_tools
from agentkit.tools.plugins import Plugin, http_tool, plugin_tools
from agentkit.tools.registry import Registry, describe
from agentkit.tools.scripts import script_tool
from agentkit.tools.skill_files import skills

__all__ = [
    "Executor", "McpError", "Plugin", "Registry", "Tool", "ToolError", "calculator",
    "current_time", "describe", "file_reader", "fixed_clock", "http_tool", "local_search",
    "mcp_tools", "plugin_tools", "python", "read_file", "script_tool", "search", "skills", "tool",
    "web_search",
]  # fmt: skip
