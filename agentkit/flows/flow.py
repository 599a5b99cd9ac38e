"""A flow that has been checked, from Python, JSON or YAML."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentkit.core import Json
from agentkit.flows.checking import check_order, check_types, checked_edges, checked_nodes
from agentkit.flows.errors import FlowError, field_error
from agentkit.flows.graph import START, Graph
from agentkit.flows.registry import AGENT_PATTERNS
from agentkit.host.datafiles import as_json, nearest, read_data
from agentkit.host.textfiles import FileError
from agentkit.views.flow_graph import flow_graph

VERSION = 1
FIELDS = ("nodes", "edges", "name", "description", "max_visits", "version")
SHIPPED = Path(__file__).with_name("shipped")
MAX_SUBFLOWS = 100


class Flow:
    """Raises FlowError if anything in it is unknown. `max_visits` bounds how often a node runs."""

    def __init__(
        self,
        nodes: Sequence[Json],
        edges: Sequence[Sequence[str]] = (),
        name: str = "flow",
        description: str = "",
        max_visits: int = 100,
        version: int = VERSION,
    ) -> None:
        if version != VERSION:
            raise FlowError(f"This flow is of version {version!r}. Upgrade agentkit to open it.")
        if type(max_visits) is not int or max_visits < 1:
            raise FlowError(f"max_visits must be a whole number from 1, not {max_visits!r}.")
        try:
            listed = list(map(_as_data, nodes)) if isinstance(nodes, list | tuple) else nodes
            nodes, edges = as_json([listed, edges])
        except ValueError as error:
            raise FlowError(f"A flow holds only JSON. {error}") from None
        self.name, self.description, self.max_visits = str(name), str(description), max_visits
        self.nodes = checked_nodes(nodes)
        self.graph = Graph(checked_edges(edges, self.nodes))
        check_order(self.nodes, self.graph.edges)
        self.folder: Path | None = None  # where it was loaded from; its plugins may be there

    @classmethod
    def from_dict(cls, data: Any) -> "Flow":
        if not isinstance(data, dict) or "nodes" not in data:
            raise FlowError('A flow is an object with "nodes" and "edges".')
        if data.get("version", VERSION) != VERSION:  # a newer one may have fields of its own
            return cls([], version=data["version"])
        if unknown := [name for name in data if name not in FIELDS]:
            raise FlowError(f"A flow has no field {unknown[0]!r}. {nearest(unknown[0], FIELDS)}")
        return cls(**data)

    @classmethod
    def load(cls, path: str | Path) -> "Flow":
        """From a JSON or YAML file, or by the name of a flow that ships with agentkit."""
        shipped = shipped_flows().get(str(path).replace("-", "_"))
        file = shipped if shipped and not Path(path).is_file() else Path(path)
        try:
            flow = cls.from_dict(_read_with_subflows(file, [], []))
        except FlowError as error:
            raise FlowError(f"{path}: {error}") from None
        flow.folder = file.parent
        return flow

    def to_dict(self) -> Json:
        """With its sub-flows inside it, so that a saved run needs no other file."""
        edges = [[start, end] for start, ends in self.graph.edges.items() for end in ends]
        about = {"version": VERSION, "name": self.name, "description": self.description}
        parts = {"max_visits": self.max_visits, "nodes": list(self.nodes.values()), "edges": edges}
        return dict(as_json(about | parts))

    @property
    def inputs(self) -> Json:
        """The variables of `start`, with their defaults."""
        return dict(self.nodes[START]["config"])

    def checked_inputs(self, inputs: Json | None) -> Json:
        for name in inputs or {}:
            if name not in self.inputs:
                raise FlowError(f"start has no variable {name!r}. {nearest(name, self.inputs)}")
        return dict(as_json(inputs or {}))

    def check_types(self, id: str, bound_config: Any) -> None:
        check_types(id, self.nodes[id], bound_config, is_bound=True)

    def __repr__(self) -> str:
        return f"<Flow {self.name} with {', '.join(self.nodes)}>"

    def _repr_html_(self) -> str:
        return flow_graph(self.to_dict())._repr_html_()


def shipped_flows() -> dict[str, Path]:
    return {file.stem: file for file in sorted(SHIPPED.glob("*.yaml"))}


def _subflow_configs(nodes: Any) -> list[tuple[Any, Json]]:
    """It comes before the check, so it assumes nothing."""
    listed = [node for node in nodes if isinstance(node, dict)] if isinstance(nodes, list) else []
    configs = [(n.get("id"), n.get("config")) for n in listed if n.get("type") == "workflow"]
    return [(id, config) for id, config in configs if isinstance(config, dict)]


def _as_data(node: Any) -> Any:
    """In Python, a workflow node may hold a Flow, and an agent node a pattern."""
    match node:
        case {"type": "workflow", "config": {"flow": Flow() as flow} as config}:
            return {**node, "config": {**config, "flow": flow.to_dict()}}
        case {"type": "agent", "config": {"pattern": pattern} as config} if callable(pattern):
            name = getattr(pattern, "__name__", "pattern")
            name = name if AGENT_PATTERNS.get(name) is pattern else f"custom:{name}"
            while AGENT_PATTERNS.setdefault(name, pattern) is not pattern:  # another of that name
                name += "'"
            return {**node, "config": {**config, "pattern": name}}
    return node


def _read_with_subflows(file: Path, outer: list[Path], all_read: list[Path]) -> Any:
    if file.resolve() in outer:
        raise FlowError(f"{file.name} contains itself.")
    all_read.append(file)
    if len(all_read) > MAX_SUBFLOWS:
        raise FlowError(f"It has more than {MAX_SUBFLOWS} sub-flows.")
    data = read_data(file)

    def fill_in(flow: Any) -> None:
        for id, config in _subflow_configs(flow.get("nodes")) if isinstance(flow, dict) else []:
            if not isinstance(name := config.get("flow"), str):
                fill_in(name)
                continue
            inner = file.parent / name.replace("\\", "/")
            try:
                config["flow"] = _read_with_subflows(inner, [*outer, file.resolve()], all_read)
            except FileError as error:
                files = [each.name for each in file.parent.iterdir()]
                advice = "" if inner.exists() else f" {nearest(name, files)}"
                raise field_error(str(id), "flow", f"{error}{advice}") from None

    fill_in(data)
    return {"name": file.stem} | data if isinstance(data, dict) else data
