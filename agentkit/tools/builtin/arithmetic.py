"""The `calculator` tool."""

import math

from agentkit.core.errors import ToolError
from agentkit.tools.define import tool


@tool(repeatable=True)
def calculator(expression: str) -> str:
    """Work out an arithmetic expression.

    Args:
        expression: Such as 2 * (3 + 4)
    """
    from simpleeval import simple_eval

    functions = {"sqrt": math.sqrt, "abs": abs, "round": round, "min": min, "max": max}
    try:
        value = simple_eval(expression.replace("^", "**"), None, functions, {"pi": math.pi})
        return str(value) if isinstance(value, int) else f"{value:.12g}"
    except Exception as error:
        raise ToolError("Send numbers and operators only, such as 2 * (3 + 4).") from error
