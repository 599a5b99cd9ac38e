"""A tool, and the toolbox through which the runner checks and runs tools."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from agentkit.core.result import Result

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Tool:
    """A function, with the description from which a model learns to call it."""

    name: str
    description: str
    parameters: Json = field(repr=False)  # a JSON schema
    function: Callable[..., Any] = field(repr=False)
    needs_approval: bool = False  # a person decides on each call
    repeatable: bool = False  # running it twice does no harm
    uses_state: bool = False  # it takes the run's state as its `state` argument
    timeout: float = 30.0
    # Turns a model's arguments into the function's own, or raises ToolError.
    convert: Callable[[Json], Json] | None = field(default=None, repr=False)
    never_cut: bool = field(default=False, repr=False)  # a model must read its whole result

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @property
    def spec(self) -> Json:
        """Everything that a model is told about this tool."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


class Toolbox(Protocol):
    def check(self, name: str, args: Any) -> Tool:
        """Return the tool if it exists and the arguments are valid. Otherwise raise ToolError."""

    def execute(self, tool: Tool, args: Json, changes: list[Json]) -> Result:
        """Run the tool, on the state that the earlier `changes` made. A failure is a Result too."""
