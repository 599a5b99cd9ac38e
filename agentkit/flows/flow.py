"""The Flow class, which holds a checked flow that was written in Python, JSON or YAML."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentkit.core import Json, Phrase, join_phrases, message_of
from agentkit.flows.checking import check_order, checked_edges, checked_nodes
from agentkit.flows.errors import FlowError, field_error
from agentkit.flows.graph import START, Graph
from agentkit.flows.registry import AGENT_PATTERNS
from agentkit.host.datafiles import as_json, read_data, suggest_name
from agentkit.host.textfiles import FileError
from agentkit.views.flow_graph import flow_graph

VERSION = 1
FIELDS = ("nodes", "edges", "name", "description", "max_visits", "version")
SHIPPED = Path(__file__).with_name("shipped")
MAX_SUBFLOWS = 100


class Flow:
    """A graph of nodes. Making one raises FlowError if anything in it is wrong.

    `max_visits` limits how often any one node may run, so that every loop ends.
    """

    def __init__(
        self,
        nodes: Sequence[Json],
        edges: Sequence[Sequence[str]] = (),
        name: str = "flow",
        description: str = "",
        max_visits: int = 100,
        version: int = VERSION,
    ) -> None:
        _check_version(version)
        if type(max_visits) is not int or max_visits < 1:
            raise FlowError(
                Phrase(
                    "max_visits must be a whole number, 1 or more, not {value}.",
                    value=repr(max_visits),
                )
            )
        try:
            if isinstance(nodes, list | tuple):
                nodes = [_as_data(node) for node in nodes]
            nodes, edges = as_json([nodes, edges])
        except ValueError as error:
            raise FlowError(
                Phrase("A flow may hold only JSON values. {cause}", cause=error)
            ) from None
        self.name = str(name)
        self.description = str(description)
        self.max_visits = max_visits
        self.nodes = checked_nodes(nodes)
        self.graph = Graph(checked_edges(edges, self.nodes))
        check_order(self.nodes, self.graph.edges)
        self.folder: Path | None = None  # where it was loaded from; its plugins may be there

    @classmethod
    def from_dict(cls, data: Any) -> "Flow":
        if not isinstance(data, dict) or "nodes" not in data:
            raise FlowError(Phrase('A flow is an object with "nodes" and "edges".'))
        _check_version(data.get("version", VERSION))  # first: a newer version may add fields
        for name in data:
            if name not in FIELDS:
                advice = suggest_name(name, FIELDS)
                raise FlowError(
                    Phrase("A flow has no field {name}. {advice}", name=repr(name), advice=advice)
                )
        return cls(**data)

    @classmethod
    def load(cls, path: str | Path) -> "Flow":
        """Load a JSON or YAML file, or one of the flows that ship with agentkit by its name."""
        shipped = shipped_flows().get(str(path).replace("-", "_"))
        file = shipped if shipped and not Path(path).is_file() else Path(path)
        try:
            flow = cls.from_dict(_read_with_subflows(file, [], []))
        except FlowError as error:
            raise FlowError(Phrase("{path}: {problem}", path=path, problem=error)) from None
        flow.folder = file.parent
        return flow

    def to_dict(self) -> Json:
        """Return the flow as JSON data, sub-flows included, so that a saved run needs no file."""
        edges = [[start, end] for start, ends in self.graph.edges.items() for end in ends]
        data = {
            "version": VERSION,
            "name": self.name,
            "description": self.description,
            "max_visits": self.max_visits,
            "nodes": list(self.nodes.values()),
            "edges": edges,
        }
        return dict(as_json(data))  # a copy, which the caller may change

    @property
    def inputs(self) -> Json:
        """The variables of `start`, with their defaults."""
        return dict(self.nodes[START]["config"])

    def checked_inputs(self, inputs: Json | None) -> Json:
        for name in inputs or {}:
            if name not in self.inputs:
                advice = suggest_name(name, self.inputs)
                raise FlowError(
                    Phrase("start has no variable {name}. {advice}", name=repr(name), advice=advice)
                )
        return dict(as_json(inputs or {}))

    def __repr__(self) -> str:
        return f"<Flow {self.name} with {', '.join(self.nodes)}>"

    def _repr_html_(self) -> str:
        return flow_graph(self.to_dict())._repr_html_()


def shipped_flows() -> dict[str, Path]:
    return {file.stem: file for file in sorted(SHIPPED.glob("*.yaml"))}


def _check_version(version: object) -> None:
    if version != VERSION:
        raise FlowError(
            Phrase(
                "This flow has version {version}. Upgrade agentkit to open it.",
                version=repr(version),
            )
        )


def _as_data(node: Any) -> Any:
    """Replace a workflow node's Flow, or an agent node's function, with JSON that stands for it."""
    match node:
        case {"type": "workflow", "config": {"flow": Flow() as flow} as config}:
            return {**node, "config": {**config, "flow": flow.to_dict()}}
        case {"type": "agent", "config": {"pattern": pattern} as config} if callable(pattern):
            return {**node, "config": {**config, "pattern": _register_pattern(pattern)}}
    return node


def _register_pattern(pattern: Any) -> str:
    """Return the name under which agent nodes can find this function."""
    name = getattr(pattern, "__name__", "pattern")
    if AGENT_PATTERNS.get(name) is not pattern:
        name = f"custom:{name}"
    while AGENT_PATTERNS.setdefault(name, pattern) is not pattern:  # another has taken the name
        name += "'"
    return name


def _read_with_subflows(file: Path, outer_files: list[Path], all_files: list[Path]) -> Any:
    """Read a flow's file, and put the content of each sub-flow's file in place of its name."""
    if file.resolve() in outer_files:
        raise FlowError(Phrase("{file} contains itself.", file=file.name))
    all_files.append(file)
    if len(all_files) > MAX_SUBFLOWS:
        raise FlowError(Phrase("It has more than {limit} sub-flows.", limit=MAX_SUBFLOWS))

    def read_subflow(id: str, name: str) -> Any:
        subflow_file = file.parent / name.replace("\\", "/")
        try:
            return _read_with_subflows(subflow_file, [*outer_files, file.resolve()], all_files)
        except FileError as error:
            neighbours = [path.name for path in file.parent.iterdir()]
            advice = "" if subflow_file.exists() else suggest_name(name, neighbours)
            raise field_error(id, "flow", join_phrases([message_of(error), advice])) from None

    def fill_in_subflows(flow: Any) -> None:
        # The flow has not been checked yet, so it may have any shape.
        if not (isinstance(flow, dict) and isinstance(flow.get("nodes"), list)):
            return
        for node in flow["nodes"]:
            match node:
                case {"type": "workflow", "config": {"flow": str(name)}}:
                    node["config"]["flow"] = read_subflow(str(node.get("id")), name)
                case {"type": "workflow", "config": {"flow": subflow}}:
                    fill_in_subflows(subflow)

    data = read_data(file)
    fill_in_subflows(data)
    return {"name": file.stem} | data if isinstance(data, dict) else data
