"""A selector's conditions, which are written as one flat list of `left, comparator, right`."""

import operator
import re
from collections.abc import Callable
from typing import Any

from agentkit.core import Phrase
from agentkit.flows.binding import as_text
from agentkit.flows.errors import FlowError, short_repr
from agentkit.host.datafiles import suggest_name

_NUMBER = re.compile(r"\s*[-+]?\d{1,400}(\.\d+)?([eE][-+]?\d+)?\s*")
Comparison = tuple[Callable[..., bool], list[Any]]  # a comparator, and its one or two sides
JOINERS = {"and": all, "且": all, "or": any, "或": any}
UNARY: dict[str, Callable[..., bool]] = {
    "is_null": lambda left: left is None,
    "no_null": lambda left: left is not None,
}


def _equal(left: Any, right: Any) -> bool:
    """Compare loosely, so that a tool's "42" equals the flow's 42. Two texts compare as texts."""
    if {type(left), type(right)} == {str, bool}:  # a model writes TRUE, which YAML reads as true
        return bool(left == str(right).upper() or right == str(left).upper())
    if isinstance(left, str) != isinstance(right, str):
        left, right = _as_number_if_possible(left), _as_number_if_possible(right)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def comparator(left: Any, right: Any) -> bool:
        numbers = _as_number_if_possible(left), _as_number_if_possible(right)
        if all(type(number) in (int, float) for number in numbers):
            return compare(*numbers)
        if isinstance(left, str) and isinstance(right, str):
            return compare(left, right)
        raise FlowError(
            Phrase(
                "{left} and {right} cannot be put in order.",
                left=short_repr(left),
                right=short_repr(right),
            )
        )

    return comparator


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
    """Split the list into comparisons. Position says what is a comparator; its text never does."""
    comparisons: list[Comparison] = []
    comparators = BINARY | UNARY
    while items or not comparisons:
        if len(items) < 2:
            raise FlowError(Phrase("It must list `left, comparator, right`, once or more."))
        left, name, *items = items
        if not isinstance(name, str) or name not in comparators:
            advice = suggest_name(name, comparators)
            raise FlowError(
                Phrase("{name} is not a comparator. {advice}", name=repr(name), advice=advice)
            )
        if name in UNARY:
            comparisons.append((UNARY[name], [left]))
        elif items:
            comparisons.append((BINARY[name], [left, items.pop(0)]))
        else:
            raise FlowError(Phrase("{name} needs a right side.", name=name))
    return comparisons


def holds(condition: str, items: list[Any]) -> bool:
    """Evaluate the comparisons, joined by "and" or "or".

    Evaluation stops as soon as the result is known, so `x, no_null, x, >, 3` is safe.
    """
    results = (comparator(*sides) for comparator, sides in parse_comparisons(items))
    return JOINERS[condition.lower()](results)


def _as_number_if_possible(value: Any) -> Any:
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        return float(value) if re.search("[.eE]", value) else int(value)
    return value
