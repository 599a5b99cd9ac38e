"""The registry: tools by name. Safe to change while runs use it on other threads."""

import dataclasses
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from threading import Lock
from typing import Any, TypeVar

from agentkit.core import Json, Tool
from agentkit.parsing.json_schema import as_object, properties_of
from agentkit.tools.define import MethodTool
from agentkit.tools.define import tool as define

T = TypeVar("T")


class Registry:
    def __init__(self, tools: Iterable[Tool | Callable[..., Any]] = ()) -> None:
        self._lock = Lock()
        self._tools: dict[str, Tool] = {}
        for tool in with_distinct_names(tools):
            self.register(tool)

    def register(self, tool: Tool | Callable[..., Any], replace: bool = False) -> Tool:
        """Add a tool, or a plain function as one."""
        if not callable(tool):
            raise TypeError(f"A tool is a function, with or without @tool, not {tool!r}.")
        tool = tool if isinstance(tool, Tool) else define(tool)
        if isinstance(tool, MethodTool):
            raise TypeError(f"{tool.name} is a method. Pass it from an object: shop.{tool.name}.")
        with self._lock:
            if tool.name in self._tools and not replace:
                raise ValueError(f"There is already a tool named {tool.name!r}.")
            self._tools[tool.name] = tool
        return tool

    def remove(self, name: str) -> Tool:
        with self._lock:
            if name not in self._tools:
                raise KeyError(f"There is no tool named {name!r}.")
            return self._tools.pop(name)

    def get(self, name: str) -> Tool | None:
        with self._lock:
            return self._tools.get(name)

    def describe(self) -> str:
        return describe(self)

    def __iter__(self) -> Iterator[Tool]:
        with self._lock:
            return iter(list(self._tools.values()))


def with_distinct_names(tools: Iterable[T]) -> list[T]:
    """Where an MCP server's tool shares its name with another, call it `server.tool`."""
    listed = list(tools)
    names = Counter(getattr(tool, "name", None) or getattr(tool, "__name__", "") for tool in listed)
    for place, tool in enumerate(listed):
        if isinstance(tool, Tool) and hasattr(tool, "server") and names[tool.name] > 1:
            server = re.sub(r"[^\w-]+", "_", tool.server).strip("_") or "server"
            choices = (f"{server}{number if number > 1 else ''}.{tool.name}" for number in count(1))
            name = next(choice for choice in choices if choice not in names)
            names[name] = 1
            listed[place] = dataclasses.replace(tool, name=name)
    return listed


def describe(tools: Iterable[Tool | Json]) -> str:
    """One line a tool, for a prompt: how to call it and what it does."""
    specs = [tool.spec if isinstance(tool, Tool) else tool for tool in tools]
    return "\n".join(_describe_one(spec) for spec in specs) or "(none)"


def signature(spec: Json) -> str:
    """Such as `search(query: string, num_results?: integer)`, where ? means optional."""
    schema = spec["parameters"]
    parameters = [
        f"{name}{'' if name in schema.get('required', []) else '?'}: {_type_of(details)}"
        for name, details in properties_of(schema).items()
    ]
    return f"{spec['name']}({', '.join(parameters)})"


def _describe_one(spec: Json) -> str:
    schema = spec["parameters"]
    parts = [f"- {signature(spec)}: {spec['description']}"]
    for name, details in properties_of(schema).items():
        if details.get("description"):
            parts.append(f"{name}: {details['description']}")
    if types := schema.get("$defs") or schema.get("definitions"):
        parts.append(f"Types: {json.dumps(types, ensure_ascii=False)}")
    if rules := {key: schema[key] for key in ("$ref", "allOf", "anyOf", "oneOf") if key in schema}:
        parts.append(f"Arguments: {json.dumps(rules, ensure_ascii=False)}")
    return " ".join(parts)


def _type_of(schema: Any) -> str:
    schema = as_object(schema)
    if "enum" in schema or "const" in schema:
        choices = schema.get("enum") or [schema.get("const")]
        return " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(_type_of(option) for option in options)
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if isinstance(items := schema.get("prefixItems", schema.get("items")), list):  # a tuple
        return f"[{', '.join(map(_type_of, items))}]"
    if schema.get("items"):
        return f"array of {_type_of(schema['items'])}"
    if schema.get("properties") or "allOf" in schema:
        return json.dumps(schema, ensure_ascii=False)
    types = schema.get("type", "any")
    return " | ".join(types) if isinstance(types, list) else str(types)
