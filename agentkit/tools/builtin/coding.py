"""The `python` tool, which is for models, and `script`, which runs a flow's python nodes."""

from typing import Any

from agentkit.tools.define import tool
from agentkit.tools.sandbox import run_script


@tool(repeatable=True)
def python(code: str) -> str:
    """Run Python in a sandbox, and show what it prints. It may import math, re, json, datetime,
    itertools and collections. It has no files, network, yield, del, @property or custom exceptions.
    """
    value, printed = run_script(code)
    output = printed if value is None else printed + repr(value)
    return output.removesuffix("\n") or "It ran, and printed nothing."


@tool(repeatable=True)
def script(code: str, inputs: dict[str, Any]) -> dict[str, Any]:
    """Run Python in a sandbox, with each input as a variable."""
    value, printed = run_script(code, inputs)
    if printed:
        return {"value": value, "printed": printed}
    return {"value": value}
