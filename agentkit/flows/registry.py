"""The registry of node types. A student's own type is added just as the built-in ones are."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from agentkit.core import Call, Json, Message, Phrase, Tool
from agentkit.flows.variables import Variables
from agentkit.patterns import PATTERNS, Pattern

F = TypeVar("F", bound=Callable[..., Any])


@dataclass
class Context:
    """What a node may need besides its config."""

    path: str  # the node's id; inside a sub-flow it is "outer/inner"
    variables: Variables
    tools: Sequence[Tool]
    system_prompt: str = ""
    history: Sequence[Message] = ()
    goto: list[str] | None = None  # set this to choose among the node's edges
    calls: list[Call] = field(default_factory=list)  # all the calls that llm nodes have asked for
    calls_not_run: list[Call] = field(default_factory=list)  # those that no tool node has run

    def note_as_run(self, call: Call) -> None:
        """Take a call off `calls_not_run`. A flow may have changed its arguments on the way."""
        same_tool = [other for other in self.calls_not_run if other.tool == call.tool]
        if matches := [other for other in same_tool if other.args == call.args] or same_tool:
            self.calls_not_run.remove(matches[0])


@dataclass(frozen=True)
class NodeType:
    """A node's function, and what the check needs to know about its config and its output."""

    function: Callable[..., Any]
    fields: Mapping[str, Any] | None = None  # each field's type; None allows any config
    required: Sequence[str] = ()  # the fields that a config must have
    fixed: Sequence[str] = ()  # never bound or injected, so that no text can become code
    outputs: Sequence[str] | None = None  # the fields of its output, if they are known
    targets: Sequence[str] = ()  # the fields that name a node to go to
    check: Callable[[Json], object] = field(default=lambda config: None)  # raises FlowError

    def __call__(self, config: Any, context: Context) -> Any:
        takes_context = len(inspect.signature(self.function).parameters) > 1
        return self.function(config, context) if takes_context else self.function(config)


NODE_TYPES: dict[str, NodeType] = {}
# The patterns that an agent node may name. A flow written in Python adds its own functions.
AGENT_PATTERNS: ChainMap[str, Pattern] = ChainMap({}, PATTERNS)


def pattern_name_in(config: Json) -> str:
    """Return the key in AGENT_PATTERNS that an agent node's config names."""
    return str(config.get("pattern") or "react").replace("-", "_")


def node_type(name: str, **details: Any) -> Callable[[F], F]:
    """Register a function of `(config)` or `(config, context)` that returns the node's output.

    The config arrives with its references filled in. Like a pattern, the function does no I/O of
    its own, but may yield requests. `details` are the fields of NodeType.
    """
    if not isinstance(name, str):
        raise TypeError(Phrase('Give the type a name: @node_type("shout").'))

    def register(function: F) -> F:
        NODE_TYPES[name] = NodeType(function, **details)
        return function

    return register
