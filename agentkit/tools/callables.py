"""Inspect any callable that may be used as a tool, such as a method, a partial or a wrapped def."""

import inspect
from functools import partial
from typing import Any, get_type_hints

from agentkit.core import Json


def name_of(function: Any) -> str:
    inner = _innermost(function)
    return str(
        getattr(function, "__name__", "") or getattr(inner, "__name__", type(inner).__name__)
    )


def docstring_of(function: Any) -> str:
    """Return the outermost docstring that the author wrote, and never that of `partial` itself."""
    if inspect.isroutine(function) and function.__doc__:
        return inspect.getdoc(function) or ""
    inner = _innermost(function)
    definition = _definition(inner)
    return inspect.getdoc(definition if definition.__doc__ else inner) or ""


def hints_of(function: Any) -> Json:
    return get_type_hints(_definition(_innermost(function)), include_extras=True)


def is_unbound_method(function: Any) -> bool:
    """Say whether this is a method that has no object yet, as a decorator sees it in a class."""
    if inspect.ismethod(function) or not hasattr(function, "__get__"):
        return False
    return next(iter(_signature(function).parameters), "") in ("self", "cls")


def free_parameters(function: Any) -> list[inspect.Parameter]:
    """List the parameters that a model may fill in.

    These exclude `self`, and whatever a partial has fixed, such as an account.
    """
    parameters = list(_signature(function).parameters.values())
    if is_unbound_method(function):
        parameters = parameters[1:]
    fixed = function.keywords if isinstance(function, partial) else {}
    return [parameter for parameter in parameters if parameter.name not in fixed]


def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function.__func__ if isinstance(function, classmethod) else function)


def _innermost(function: Any) -> Any:
    """Remove every decorator and partial from around a function."""
    function = inspect.unwrap(function)
    return _innermost(function.func) if isinstance(function, partial) else function


def _definition(function: Any) -> Any:
    """Return the `__call__` method of a callable object, and any other callable as it is."""
    is_object = not (inspect.isroutine(function) or inspect.isclass(function))
    return function.__call__ if is_object else function
