"""Look through whatever a student may hand us as a tool: a method, a partial, a decorated `def`."""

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
    inner = _innermost(function)
    candidates = [function] * inspect.isroutine(function) + [_definition(inner), inner]
    return inspect.getdoc(next((each for each in candidates if each.__doc__), inner)) or ""


def hints_of(function: Any) -> Json:
    return get_type_hints(_definition(_innermost(function)), include_extras=True)


def is_unbound_method(function: Any) -> bool:
    """True of a method as a decorator meets it, while its class is being written."""
    if inspect.ismethod(function) or not hasattr(function, "__get__"):
        return False
    return next(iter(_signature(function).parameters), "") in ("self", "cls")


def free_parameters(function: Any) -> list[inspect.Parameter]:
    """What a partial has fixed, such as an account, is not the model's to choose."""
    fixed = function.keywords if isinstance(function, partial) else {}
    parameters = list(_signature(function).parameters.values())[is_unbound_method(function) :]
    return [each for each in parameters if each.name not in fixed]


def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function.__func__ if isinstance(function, classmethod) else function)


def _innermost(function: Any) -> Any:
    function = inspect.unwrap(function)
    return _innermost(function.func) if isinstance(function, partial) else function


def _definition(function: Any) -> Any:
    is_object = not (inspect.isroutine(function) or inspect.isclass(function))
    return function.__call__ if is_object else function
