"""The errors that a flow can have."""

from collections.abc import Iterable

from agentkit.core import Phrase
from agentkit.host.datafiles import suggest_name


class FlowError(ValueError):
    """A mistake in a flow. The check raises it; during a run it becomes the run's last event."""

    def __init__(self, message: str, stop_reason: str = "flow_error") -> None:
        super().__init__(message)
        self.stop_reason = stop_reason


class NodeError(FlowError):
    """A FlowError whose message already names the node."""


class MissingField(FlowError):
    """A reference names a field or an item that does not exist."""


def field_error(node: str, field: str, problem: str | Exception) -> NodeError:
    """Make the error for a problem in one field of a node."""
    return NodeError(
        Phrase(
            "Node {node}, field {field}: {problem}",
            node=repr(node),
            field=repr(field),
            problem=problem,
        )
    )


def no_such_node(name: str, known: Iterable[str]) -> Phrase:
    return Phrase(
        "There is no node {name}. {advice}", name=repr(name), advice=suggest_name(name, known)
    )


def no_such_tool(name: str, known: Iterable[str]) -> Phrase:
    return Phrase(
        "There is no tool {name}. {advice}", name=repr(name), advice=suggest_name(name, known)
    )


def no_such_field(owner: str, name: str, known: Iterable[str]) -> Phrase:
    return Phrase(
        "{owner} has no field {name}. {advice}",
        owner=owner,
        name=repr(name),
        advice=suggest_name(name, known),
    )


def short_repr(value: object) -> str:
    """Return the start of a value's repr, to quote it in a message."""
    return repr(value)[:80]
