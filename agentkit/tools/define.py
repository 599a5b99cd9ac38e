"""`@tool`: turn a Python function into a Tool, described by its hints and docstring."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, get_type_hints, overload

from agentkit.core.errors import ToolError
from agentkit.core.tool import Json, Tool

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
    from pydantic import ConfigDict, Field, PydanticUserError, create_model

    name = name or function.__name__
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise TypeError(f"The tool {name} must be a plain function: no `async`, no `yield`.")
    parameters = dict(inspect.signature(function).parameters)
    if options.get("uses_state") and parameters.pop("state", None) is None:
        raise TypeError(f"The tool {name} has uses_state=True, so it needs a `state` parameter.")

    docstring = parse(inspect.getdoc(function) or "")
    notes = {note.arg_name: " ".join((note.description or "").split()) for note in docstring.params}
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for number, (key, parameter) in enumerate(parameters.items()):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"A model passes arguments by name, so {name} cannot take {parameter}.")
        default = ... if parameter.default is parameter.empty else parameter.default
        note: Json = {"description": notes[key]} if notes.get(key) else {}
        # An alias lets a parameter have a name that pydantic keeps for itself, such as "json".
        fields[f"field{number}"] = (hints.get(key, Any), Field(default, alias=key, **note))
    try:
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        arguments = create_model(name, __config__=config, **fields)
        schema = _without_titles(arguments.model_json_schema())
    except PydanticUserError as error:
        raise TypeError(f"A model sends JSON, so {name} needs hints that JSON can fill.") from error

    description = " ".join((docstring.description or "").split())
    convert = partial(_convert, arguments, list(parameters))
    return Tool(name, description, schema, function, convert=convert, **options)


def _convert(arguments: Any, names: list[str], args: Json) -> Json:
    from pydantic import ValidationError

    try:
        values = arguments.model_validate(args)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()]
        raise ToolError("; ".join(problems)) from None
    given = {name: value for name, (_, value) in zip(names, values, strict=True) if name in args}
    for name, value in given.items():
        if isinstance(args[name], bool) and not isinstance(
            value, bool
        ):  # pydantic takes true for 1
            raise ToolError(f"{name}: true or false will not do here")
    return given


def _without_titles(schema: Any) -> Any:
    """Titles only repeat the names, and a small model pays for every word."""
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: value
        if key in ("default", "const", "enum") and "type" in schema
        else _without_titles(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }
