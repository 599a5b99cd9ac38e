"""A tool whose body is a Python script. It runs in the sandbox, so it need not be trusted."""

import ast
from keyword import iskeyword
from typing import Any

from agentkit.core import Json, Tool
from agentkit.tools.sandbox import run_script
from agentkit.tools.schemas import argument_checker, schema_of


def script_tool(
    name: str,
    code: str,
    parameters: Json | None = None,
    description: str = "",
    needs_approval: bool = False,
) -> Tool:
    """Each argument is a variable. The result is the last expression, or else what was printed."""
    schema = schema_of(parameters)
    if bad := [key for key in schema["properties"] if not key.isidentifier() or iskeyword(key)]:
        raise ValueError(f"parameters: {bad[0]!r} cannot be a Python variable.")
    try:
        ast.parse(code)  # which runs nothing
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ValueError(f"script: it is not valid Python ({error}).") from None

    def run(**args: Any) -> Any:
        value, printed = run_script(code, dict.fromkeys(schema["properties"]) | args)
        return printed.removesuffix("\n") if value is None else value

    return Tool(
        name,
        description,
        schema,
        run,
        needs_approval,
        repeatable=True,
        convert=argument_checker(schema),
    )
