"""The `calculator` tool.

An expression passes through three modules. `symbols` gives each operator one spelling, `notation`
turns the result into Python, and `tool` evaluates that with the functions in `operations`.
"""

from agentkit.tools.builtin.arithmetic.tool import calculator

__all__ = ["calculator"]
