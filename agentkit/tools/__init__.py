"""Tools: how to make one, hold several, and run them safely; and the built-in ones."""

from agentkit.core import Tool, ToolError
from agentkit.tools.builtin import (
    calculator,
    current_time,
    file_reader,
    fixed_clock,
    local_search,
    read_file,
    search,
    web_search,
)
from agentkit.tools.define import tool
from agentkit.tools.executor import Executor
from agentkit.tools.registry import Registry, describe

__all__ = [
    "Executor", "Registry", "Tool", "ToolError", "calculator", "current_time", "describe",
    "file_reader", "fixed_clock", "local_search", "read_file", "search", "tool", "web_search",
]  # fmt: skip
