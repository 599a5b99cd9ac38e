"""Variables, such as #E1 or $VAR1, that stand for earlier results in a call's arguments."""

import re
from collections.abc import Mapping
from typing import Any


def substitute(value: Any, name: re.Pattern[str], results: Mapping[str, str]) -> Any:
    """Replace each variable that matches `name` with its result, anywhere in a JSON value.

    This takes a single pass, so a variable's name inside a result is not replaced in turn.
    """
    if isinstance(value, dict):
        return {key: substitute(item, name, results) for key, item in value.items()}
    if isinstance(value, list):
        return [substitute(item, name, results) for item in value]
    if isinstance(value, str):
        return name.sub(lambda found: results.get(found[0], found[0]), value)
    return value
