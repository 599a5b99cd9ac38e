"""The registry holds tools by name. It is safe to change while runs use it on other threads."""

import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from typing import Any, TypeVar

from agentkit.core import Phrase, Tool
from agentkit.tools.define import MethodTool
from agentkit.tools.define import tool as define
from agentkit.tools.descriptions import describe

T = TypeVar("T")


class Registry:
    def __init__(self, tools: Iterable[Tool | Callable[..., Any]] = ()) -> None:
        self._lock = Lock()
        self._tools: dict[str, Tool] = {}
        for tool in with_distinct_names(tools):
            self.register(tool)

    def register(self, tool: Tool | Callable[..., Any], replace: bool = False) -> Tool:
        """Add a tool. A plain function is made into a tool first."""
        if not callable(tool):
            raise TypeError(
                Phrase(
                    "A tool is a function, with or without @tool, not {value}.", value=repr(tool)
                )
            )
        tool = tool if isinstance(tool, Tool) else define(tool)
        if isinstance(tool, MethodTool):
            raise TypeError(
                Phrase(
                    "{name} is a method. Pass it from an object, as in shop.{name}.", name=tool.name
                )
            )
        with self._lock:
            if tool.name in self._tools and not replace:
                raise ValueError(
                    Phrase("There is already a tool named {name}.", name=repr(tool.name))
                )
            self._tools[tool.name] = tool
        return tool

    def remove(self, name: str) -> Tool:
        with self._lock:
            if name not in self._tools:
                raise KeyError(Phrase("There is no tool named {name}.", name=repr(name)))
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
    """Rename an MCP server's tool to `server.tool` if another tool has the same name."""
    result = list(tools)
    counts = Counter(
        getattr(tool, "name", None) or getattr(tool, "__name__", "") for tool in result
    )
    for index, tool in enumerate(result):
        if isinstance(tool, Tool) and hasattr(tool, "server") and counts[tool.name] > 1:
            server = re.sub(r"[^\w-]+", "_", tool.server).strip("_") or "server"
            name = f"{server}.{tool.name}"
            number = 1
            while name in counts:  # two servers may have the same name too
                number += 1
                name = f"{server}{number}.{tool.name}"
            counts[name] = 1
            result[index] = dataclasses.replace(tool, name=name)
    return result
