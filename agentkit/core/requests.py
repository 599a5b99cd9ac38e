"""What a pattern can ask for. It does no I/O itself: it yields a request and gets the result."""

import hashlib
import json
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, TypeVar

from agentkit.core.errors import PatternError
from agentkit.core.messages import Message, user
from agentkit.core.tool import Json, Tool

T = TypeVar("T")
Steps = Generator[Any, Any, T]  # a running pattern, or part of one, that returns a T


class Request:
    def content(self) -> Json:
        """Everything that the result depends on."""
        return {}

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal requests. Logs and recordings are looked up by it."""
        text = json.dumps([type(self).__name__, self.content()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def _needs_yield(self) -> NoReturn:
        name = type(self).__name__
        raise PatternError(f"{name}(...) is only a request. Write `result = yield {name}(...)`.")

    # What one reaches for on a result, having forgotten the `yield`.
    text = calls = error = property(_needs_yield)
    __iter__ = _needs_yield


class Choice(str):
    """The name of a tool as a model wrote it. A name that a pattern wrote is a plain `str`."""

    offered: Sequence[str] = ()  # what the model had to choose from


@dataclass(init=False)
class Ask(Request):
    """Ask the model. Gives back a `Reply`."""

    messages: list[Message]
    tools: list[Json]  # offered for function calling
    stop: list[str]  # the reply ends where one of these would begin
    schema: Json | None  # the reply should be JSON that fits this
    actions: list[Json] | None  # the reply should be a Thought and an Action with these tools
    purpose: str  # a label for the trace, such as "planner"
    temperature: float | None  # by default, the model's own setting
    sample: int | None  # tells apart requests that are otherwise equal, to draw several replies
    options: Json | None  # further fields for the provider, such as `tool_choice`

    def __init__(
        self,
        messages: str | Sequence[Message],
        tools: Sequence[Tool | Json] = (),
        stop: Sequence[str] = (),
        schema: Json | None = None,
        actions: Sequence[Tool | Json] | None = None,
        purpose: str = "",
        temperature: float | None = None,
        sample: int | None = None,
        options: Json | None = None,
    ) -> None:
        self.messages = [user(messages)] if isinstance(messages, str) else list(messages)
        self.tools = _specs(tools)
        self.stop = [stop] if isinstance(stop, str) else list(stop)
        self.schema = schema
        self.actions = None if actions is None else _specs(actions)
        self.purpose = purpose
        self.temperature, self.sample, self.options = temperature, sample, options
        if not all(isinstance(message, dict) and "role" in message for message in self.messages):
            raise PatternError("Ask takes one flat list of messages, each such as user(text).")

    def content(self) -> Json:
        names = ("messages", "tools", "stop", "schema", "actions")
        if_set = [n for n in ("temperature", "sample", "options") if getattr(self, n) is not None]
        return {name: getattr(self, name) for name in (*names, *if_set)}

    @property
    def tool_names(self) -> list[str]:
        """The names of the tools that this request offers to the model."""
        return [spec["name"] for spec in self.tools + (self.actions or [])]

    def choice_of(self, tool: str) -> Choice:
        """Mark a name as the model's, so that the runner can hold it to what was offered here."""
        choice = Choice(tool)
        choice.offered = [spec["name"] for spec in self.tools + (self.actions or [])]
        return choice


@dataclass
class Call(Request):
    """Call a tool. Gives back a `Result`, also when the tool fails."""

    tool: str
    args: Json | str  # text, when what the model wrote was not a JSON object
    id: str = ""  # in function calling, this ties the result to the call
    # When a model chose the tool: the names that it could choose from. The gate refuses any other.
    offered: list[str] | None = field(default=None, kw_only=True, repr=False, compare=False)

    def content(self) -> Json:
        return {"tool": self.tool, "args": self.args}


@dataclass
class Parallel(Request):
    """Run generators side by side. Gives back what they return, in the order given."""

    branches: Sequence[Steps[Any]]
    limit: int = 4  # how many may be busy at once

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise PatternError(f"At least one branch must be allowed to run, not {self.limit}.")


def _specs(tools: Sequence[Tool | Json]) -> list[Json]:
    if isinstance(tools, Tool) or (tools and isinstance(tools, str)):
        raise PatternError("Ask takes a list of tools, and no model: the Run has that.")
    return [tool.spec if isinstance(tool, Tool) else tool for tool in tools]
