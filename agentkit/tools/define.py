"""The `@tool` decorator, which makes a Tool from a function's type hints and docstring."""

import inspect
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any, overload

from agentkit.core import Json, Phrase, Tool
from agentkit.tools import callables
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
        name: The name that the model calls it by. The default is the function's name.
        needs_approval: Hold each call until a person decides on it.
        repeatable: Running it twice does no harm, so it may be run again after a crash.
        uses_state: Pass the run's state, a JSON dict that it may change, as `state`.
        timeout: How many seconds to wait for its result.
    """
    if isinstance(function, str):
        raise TypeError(
            Phrase('To give a tool another name, write @tool(name="{name}").', name=function)
        )
    return partial(_define, **options) if function is None else _define(function, **options)


class MethodTool(Tool):
    """A tool that is defined in a class. Like any method, it is bound to the object that has it."""

    def __get__(self, owner: object, kind: type | None = None) -> Tool:
        bound = self.function.__get__(owner, kind)
        if bound is self.function:  # it was read from the class, and not from an object
            return self
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return Tool(**values | {"function": bound})


class _BuiltInTool(Tool):
    """A tool whose schema is made on first use, because pydantic would slow `import agentkit`."""

    __qualname__ = "Tool"  # for its repr
    arguments: Arguments

    @classmethod
    def make(cls, arguments: Arguments, **values: Any) -> Tool:
        tool = cls(parameters={}, **values)
        # A Tool is frozen, so ordinary assignment is refused.
        object.__setattr__(tool, "arguments", arguments)
        object.__delattr__(tool, "parameters")  # so that the property below takes its place
        return tool

    @cached_property
    def parameters(self) -> Json:
        return self.arguments.schema()


def _define(function: Any, name: str = "", **options: Any) -> Tool:
    from docstring_parser import parse

    if isinstance(function, Tool):
        return replace(function, name=name or function.name, **options)
    if inspect.ismethod(function) and isinstance(function.__func__, MethodTool):
        # This is @classmethod written above @tool.
        return _define(function.__func__.__get__(function.__self__), name, **options)
    if isinstance(function, partial) and isinstance(function.func, Tool):
        # A partial of a tool keeps the tool's options, so that it cannot get round an approval.
        inner = function.func
        inherited = ("needs_approval", "repeatable", "uses_state", "timeout")
        options = {option: getattr(inner, option) for option in inherited} | options
        name = name or inner.name
        function = partial(inner.function, *function.args, **function.keywords)

    name = name or callables.name_of(function)
    docstring = parse(callables.docstring_of(function))
    descriptions = {entry.arg_name: _one_line(entry.description) for entry in docstring.params}
    parameters = _parameters(function, name, descriptions, options.get("uses_state", False))
    arguments = Arguments(name, parameters)
    values: Json = {
        "name": name,
        "description": _one_line(docstring.description),
        **options,
        "function": function,
        "convert": arguments.convert,
    }
    if str(getattr(function, "__module__", "")).startswith("agentkit.tools.builtin."):
        return _BuiltInTool.make(arguments, **values)
    tool_class = MethodTool if callables.is_unbound_method(function) else Tool
    return tool_class(parameters=arguments.schema(), **values)


def _parameters(function: Any, name: str, descriptions: Json, uses_state: bool) -> list[Parameter]:
    """List the parameters that a model fills in, or raise TypeError if it could not."""
    by_name = {parameter.name: parameter for parameter in callables.free_parameters(function)}
    if uses_state and by_name.pop("state", None) is None:
        raise TypeError(
            Phrase(
                "The tool {name} has uses_state=True, so it needs a `state` parameter.", name=name
            )
        )
    for parameter in by_name.values():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(
                Phrase(
                    "A model passes arguments by name, so {name} cannot take {parameter}. "
                    "If a decorator wraps the function, that decorator needs functools.wraps.",
                    name=name,
                    parameter=parameter,
                )
            )
    hints = callables.hints_of(function)
    return [
        Parameter(key, hints.get(key, Any), parameter.default, descriptions.get(key, ""))
        for key, parameter in by_name.items()
    ]


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
