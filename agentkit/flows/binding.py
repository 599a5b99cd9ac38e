"""Binding fills in the references, such as `{{node.field}}`, in the config of any type of node.

It reads only what the flow's author wrote, and it reads that once. So a value that is filled in
stays as it is, even if it looks like a reference.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from agentkit.core import Phrase
from agentkit.flows.errors import FlowError, MissingField, no_such_field

Path = list[str]  # {{llm.tool_calls[0].name}} is ["llm", "tool_calls", "0", "name"]
_PATH = r"""[\w-]+(?:\.[\w-]+|\[-?\d+\]|\["[^"]*"\]|\['[^']*'\])*"""
_REFERENCE = re.compile(rf"\{{\{{\s*({_PATH})\s*\}}\}}")


def bind(template: Any, look_up: Callable[[Path], Any]) -> Any:
    """Return a copy of the template, with each reference replaced by `look_up(path)`."""
    if isinstance(template, dict):
        return {key: bind(value, look_up) for key, value in template.items()}
    if isinstance(template, list):
        return [bind(item, look_up) for item in template]
    if not isinstance(template, str):
        return template
    if whole := _REFERENCE.fullmatch(template):  # a reference on its own keeps its value's type
        return look_up(parse_path(whole[1]))
    return _REFERENCE.sub(lambda match: as_text(look_up(parse_path(match[1]))), template)


def references(template: Any) -> list[Path]:
    """List the path of each reference in the template."""
    paths: list[Path] = []
    bind(template, paths.append)
    return paths


def malformed_references(template: Any) -> Iterator[str]:
    """Yield the first name in each text that starts like a reference but is not a valid one."""
    if isinstance(template, str):
        yield from re.findall(r"\{\{\s*([\w-]+)", _REFERENCE.sub("", template))
    elif isinstance(template, dict):
        yield from malformed_references(list(template.values()))
    elif isinstance(template, list):
        for item in template:
            yield from malformed_references(item)


def parse_path(text: str) -> Path:
    text = text.strip("{} ")
    if not re.fullmatch(_PATH, text):
        raise FlowError(Phrase("{text} is not a path such as node.field[0].", text=repr(text)))
    return ["".join(part) for part in re.findall(r"""([\w-]+)|"([^"]*)"|'([^']*)'""", text)]


def follow(output: Any, path: Path) -> Any:
    """Return the part of a node's output that the path names. Any part of null is null."""
    value = output
    for depth in range(1, len(path)):  # path[0] is the node's id
        if value is None:
            break
        value = value[key_in(value, path[depth], ".".join(path[:depth]))]
    return value


def key_in(value: Any, key: str, name: str) -> Any:
    """Return `key` as a key or an index of `value`. An error calls that value `name`."""
    if isinstance(value, dict):
        if key not in value:
            raise MissingField(no_such_field(name, key, value))
        return key
    if not isinstance(value, list):
        raise MissingField(
            Phrase(
                "{name} is {value}, which has no field {key}.",
                name=name,
                value=repr(as_text(value)[:60]),
                key=repr(key),
            )
        )
    if not (re.fullmatch(r"-?\d{1,9}", key) and -len(value) <= int(key) < len(value)):
        raise MissingField(
            Phrase(
                "{name} is a list of length {length}, which has no item {key}.",
                name=name,
                length=len(value),
                key=key,
            )
        )
    return int(key)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
