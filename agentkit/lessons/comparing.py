"""Compare the values in a check. NumPy's arrays need care, since their `==` gives an array."""

from typing import Any


def is_true(condition: Any) -> bool:
    """Say whether a condition holds. An array of conditions holds if all of them do."""
    if not _is_array(condition):
        return bool(condition)
    import numpy

    return bool(numpy.asarray(condition).all())


def are_equal(one: Any, other: Any) -> bool:
    """Compare as `==` does, except that an array is compared as a whole, also inside a list."""
    if _is_array(one) or _is_array(other):
        import numpy

        return bool(numpy.array_equal(one, other))
    try:
        return bool(one == other)
    except ValueError:  # There is an array inside.
        if isinstance(one, dict):
            return one.keys() == other.keys() and all(are_equal(one[k], other[k]) for k in one)
        return len(one) == len(other) and all(map(are_equal, one, other))


def _is_array(value: object) -> bool:
    return hasattr(type(value), "__array__")
