"""A tool whose body is a Python script. It runs in the sandbox, so it need not be trusted."""

import ast
from keyword import iskeyword
from typing import Any

from agentkit.core import Json, Phrase, Tool
from agentkit.tools.sandbox import run_script
from agentkit.tools.schemas import argument_checker, schema_of


def script_tool(
    name: str,
    code: str,
    parameters: Json | None = None,
    description: str = "",
    needs_approval: bool = False,
) -> Tool:
    """Make a tool from a script, in which each argument is a variable.

    The tool's result is the script's last expression, or else what the script printed.
    """
    schema = schema_of(parameters)
    for key in schema["properties"]:
        if not key.isidentifier() or iskeyword(key):
            raise ValueError(
                Phrase("parameters: {name} cannot be a Python variable.", name=repr(key))
            )
    try:
        ast.parse(code)  # this only reads the code, and runs nothing
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ValueError(Phrase("script: it is not valid Python ({cause}).", cause=error)) from None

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
