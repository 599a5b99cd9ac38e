"""A selector's conditions: a flat list of `left, comparator, right`."""

import operator
import re
from collections.abc import Callable
from typing import Any

from agentkit.flows.binding import as_text
from agentkit.flows.errors import FlowError
from agentkit.host.datafiles import nearest

Comparison = tuple[Callable[..., bool], list[Any]]
JOINERS = {"and": all, "且": all, "or": any, "或": any}
UNARY: dict[str, Callable[..., bool]] = {
    "is_null": lambda left: left is None,
    "no_null": lambda left: left is not None,
}


def _equal(left: Any, right: Any) -> bool:
    """A tool gives "42" where the flow says 42. Two texts are compared as texts."""
    if {type(left), type(right)} == {str, bool}:  # YAML reads TRUE as true, and a model writes it
        return bool(left == str(right).upper() or right == str(left).upper())
    if isinstance(left, str) != isinstance(right, str):
        left, right = _as_number_if_possible(left), _as_number_if_possible(right)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def holds(left: Any, right: Any) -> bool:
        numbers = _as_number_if_possible(left), _as_number_if_possible(right)
        if all(type(number) in (int, float) for number in numbers):
            return compare(*numbers)
        if isinstance(left, str) and isinstance(right, str):
            return compare(left, right)
        raise FlowError(f"{left!r:.60} and {right!r:.60} cannot be put in order.")

    return holds


def _contains(left: Any, right: Any) -> bool:
    if isinstance(left, list | dict):
        return any(_equal(item, right) for item in left)
    if isinstance(right, bool) and str(right).upper() in as_text(left):
        return True
    return left is not None and right is not None and as_text(right) in as_text(left)


BINARY: dict[str, Callable[..., bool]] = {
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    ">": _ordered(operator.gt),
    ">=": _ordered(operator.ge),
    "<": _ordered(operator.lt),
    "<=": _ordered(operator.le),
    "contain": _contains,
    "no_contain": lambda left, right: not _contains(left, right),
}


def parse_comparisons(items: list[Any]) -> list[Comparison]:
    """Each comparator with its sides. They are told apart by position, never by their text."""
    comparisons: list[Comparison] = []
    comparators = BINARY | UNARY
    while items or not comparisons:
        if len(items) < 2:
            raise FlowError("It must list `left, comparator, right`, once or more.")
        left, name, *items = items
        if not isinstance(name, str) or name not in comparators:
            raise FlowError(f"{name!r} is not a comparator. {nearest(name, comparators)}")
        if name in BINARY and not items:
            raise FlowError(f"{name} needs a right side.")
        comparisons.append((comparators[name], [left] if name in UNARY else [left, items.pop(0)]))
    return comparisons


def holds(condition: str, items: list[Any]) -> bool:
    """It stops at the first that settles it, so `x, no_null, x, >, 3` is safe."""
    return JOINERS[condition.lower()](test(*sides) for test, sides in parse_comparisons(items))


def _as_number_if_possible(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(
        r"\s*[-+]?\d{1,400}(\.\d+)?([eE][-+]?\d+)?\s*", value
    ):
        return float(value) if re.search("[.eE]", value) else int(value)
    return value
