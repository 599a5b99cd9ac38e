"""The binder: fills in `{{node.field}}`, for every type of node.

It reads only what the flow's author wrote, and reads it once. So whatever is filled in stays
as it is, even if it looks like a reference.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from agentkit.flows.errors import FlowError
from agentkit.host.datafiles import nearest

Path = list[str]  # {{llm.tool_calls[0].name}} is ["llm", "tool_calls", "0", "name"]
_PATH = r"""[\w-]+(?:\.[\w-]+|\[-?\d+\]|\["[^"]*"\]|\['[^']*'\])*"""
_REFERENCE = re.compile(rf"\{{\{{\s*({_PATH})\s*\}}\}}")


class MissingField(FlowError):
    """A reference names a field or an item that is not there."""


def bind(template: Any, look_up: Callable[[Path], Any]) -> Any:
    if isinstance(template, dict):
        return {key: bind(value, look_up) for key, value in template.items()}
    if isinstance(template, list):
        return [bind(item, look_up) for item in template]
    if not isinstance(template, str):
        return template
    if whole := _REFERENCE.fullmatch(template):  # it keeps its type
        return look_up(parse_path(whole[1]))
    return _REFERENCE.sub(lambda found: as_text(look_up(parse_path(found[1]))), template)


def references(template: Any) -> Iterator[Path]:
    found: list[Path] = []
    bind(template, found.append)
    return iter(found)


def malformed_references(template: Any) -> Iterator[str]:
    """The names with which something begins that looks like a reference, and is none."""
    if isinstance(template, str):
        yield from re.findall(r"\{\{\s*([\w-]+)", _REFERENCE.sub("", template))
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from malformed_references(item)


def parse_path(text: str) -> Path:
    text = text.strip("{} ")
    if not re.fullmatch(_PATH, text):
        raise FlowError(f"{text!r} is not a path such as node.field[0].")
    return ["".join(part) for part in re.findall(r"""([\w-]+)|"([^"]*)"|'([^']*)'""", text)]


def follow(value: Any, path: Path, start: int = 1) -> Any:
    """The part of a node's output that a path names. Any part of null is null."""
    for number in range(start, len(path)):
        if value is None:
            break
        value = value[key_in(value, path[number], ".".join(path[:number]))]
    return value


def key_in(value: Any, key: str, name: str) -> Any:
    if isinstance(value, dict):
        if key not in value:
            raise MissingField(f"{name} has no field {key!r}. {nearest(key, value)}")
        return key
    if not isinstance(value, list):
        raise MissingField(f"{name} is {as_text(value)[:60]!r}, which has no field {key!r}.")
    if not (re.fullmatch(r"-?\d{1,9}", key) and -len(value) <= int(key) < len(value)):
        raise MissingField(f"{name} is a list of {len(value)}, which has no item {key}.")
    return int(key)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
