"""`@tool`: turn a Python function into a Tool, described by its hints and docstring."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, overload

from agentkit.core.tool import Json, Tool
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
        name: What the model calls it; by default the function's name.
        needs_approval: Hold each call until a person decides on it.
        repeatable: Running it twice does no harm, so it may be run again after a crash.
        uses_state: Pass the run's state, a JSON dict that it may change, as `state`.
        timeout: Seconds to wait for it.
    """
    if isinstance(function, str):
        raise TypeError(f'To give a tool another name, write @tool(name="{function}").')
    return partial(_define, **options) if function is None else _define(function, **options)


class MethodTool(Tool):
    """A tool in a class. Read from an object, it is bound to that object, as any method is."""

    def __get__(self, owner: object, kind: type | None = None) -> Tool:
        bound = self.function.__get__(owner, kind)
        return self if bound is self.function else Tool(**vars(self) | {"function": bound})


class _BuiltInTool(Tool):
    """Its schema is made when first read, since pydantic would slow `import agentkit` down."""

    __qualname__ = "Tool"  # for its repr
    arguments: Arguments

    @cached_property
    def parameters(self) -> Json:
        return self.arguments.schema()


def _define(function: Any, name: str = "", **options: Any) -> Tool:
    from docstring_parser import parse

    if isinstance(function, Tool):
        return replace(function, name=name or function.name, **options)
    if inspect.ismethod(function) and isinstance(
        function.__func__, MethodTool
    ):  # @classmethod on top
        return _define(function.__func__.__get__(function.__self__), name, **options)
    if isinstance(function, partial) and isinstance(inner := function.func, Tool):
        kept = ("needs_approval", "repeatable", "uses_state", "timeout")  # a gate is never lost
        options = {option: getattr(inner, option) for option in kept} | options
        name = name or inner.name
        function = partial(inner.function, *function.args, **function.keywords)

    name, docstring = name or callables.name_of(function), parse(callables.docstring_of(function))
    notes = {note.arg_name: _one_line(note.description) for note in docstring.params}
    arguments = Arguments(name, _parameters(function, name, notes, options.get("uses_state")))
    parts: Json = {"name": name, "description": _one_line(docstring.description), **options}
    parts |= {"function": function, "convert": arguments.convert}
    if str(getattr(function, "__module__", "")).startswith("agentkit.tools.builtin."):
        built_in = _BuiltInTool(parameters={}, **parts)
        del vars(built_in)["parameters"]
        vars(built_in)["arguments"] = arguments
        return built_in
    kind = MethodTool if callables.is_unbound_method(function) else Tool
    return kind(parameters=arguments.schema(), **parts)


def _parameters(function: Any, name: str, notes: Json, uses_state: object) -> list[Parameter]:
    parameters = {each.name: each for each in callables.free_parameters(function)}
    if uses_state and parameters.pop("state", None) is None:
        raise TypeError(f"The tool {name} has uses_state=True, so it needs a `state` parameter.")
    for each in parameters.values():
        if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise TypeError(
                f"A model passes arguments by name, so {name} cannot take {each}. "
                "If a decorator wraps it, that needs functools.wraps."
            )
    hints = callables.hints_of(function)
    return [
        Parameter(key, hints.get(key, Any), each.default, notes.get(key, ""))
        for key, each in parameters.items()
    ]


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
