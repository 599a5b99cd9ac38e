"""Put results in the place of their names, in a call's arguments."""

import re
from collections.abc import Mapping
from typing import Any


def substitute(value: Any, name: re.Pattern[str], results: Mapping[str, str]) -> Any:
    """In one pass, so that a name inside a result stays text."""
    if isinstance(value, dict):
        return {key: substitute(item, name, results) for key, item in value.items()}
    if isinstance(value, list):
        return [substitute(item, name, results) for item in value]
    if isinstance(value, str):
        return name.sub(lambda found: results.get(found[0], found[0]), value)
    return value
