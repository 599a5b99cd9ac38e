"""`@tool`: turn a Python function into a Tool, described by its hints and docstring."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, get_type_hints, overload

from agentkit.core.tool import Tool
from agentkit.tools.hints import Arguments, Parameter

Function = Callable[..., Any]


@overload
def tool(function: Function, /) -> Tool: ...
@overload
def tool(
    *,
    name: str = ...,
    needs_approval: bool = ...,
    repeatable: bool = ...,
    uses_state: bool = ...,
    timeout: float = ...,
) -> Callable[[Function], Tool]: ...
def tool(function: Function | None = None, /, **options: Any) -> Any:
    """Make a function callable by a model. The result can still be called like the function.

    Args:
        name: What the model calls it; by default the function's name.
        needs_approval: Hold each call until a person decides on it.
        repeatable: Running it twice does no harm, so it may be run again after a crash.
        uses_state: Pass the run's state, a JSON dict that it may change, as `state`.
        timeout: Seconds to wait for it.
    """
    return partial(_define, **options) if function is None else _define(function, **options)


def _define(function: Function, name: str = "", **options: Any) -> Tool:
    from docstring_parser import parse

    name = name or function.__name__
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise TypeError(f"The tool {name} must be a plain function: no `async`, no `yield`.")
    parameters = dict(inspect.signature(function).parameters)
    if options.get("uses_state") and parameters.pop("state", None) is None:
        raise TypeError(f"The tool {name} has uses_state=True, so it needs a `state` parameter.")

    docstring = parse(inspect.getdoc(function) or "")
    notes = {note.arg_name: " ".join((note.description or "").split()) for note in docstring.params}
    hints = get_type_hints(function, include_extras=True)
    listed = []
    for key, parameter in parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"A model passes arguments by name, so {name} cannot take {parameter}.")
        default = ... if parameter.default is parameter.empty else parameter.default
        listed.append(Parameter(key, hints.get(key, Any), default, notes.get(key, "")))

    arguments, description = (
        Arguments(name, listed),
        " ".join((docstring.description or "").split()),
    )
    return Tool(
        name, description, arguments.schema(), function, convert=arguments.convert, **options
    )
