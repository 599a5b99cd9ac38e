"""Check a flow before it runs. Each error names the node, the field and the likely fix."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.flows.binding import Path, malformed_references, parse_path, references
from agentkit.flows.errors import (
    FlowError,
    NodeError,
    field_error,
    no_such_field,
    no_such_node,
    short_repr,
)
from agentkit.flows.graph import END, START, Edges, reachable
from agentkit.flows.registry import NODE_TYPES
from agentkit.host.datafiles import suggest_name

MAX_NODES = 200
Nodes = dict[str, Json]  # by their ids
_TYPE_NAMES = {str: Phrase("text"), list: Phrase("a list")}


def checked_nodes(node_list: Any) -> Nodes:
    """Return the nodes by their ids, with their defaults filled in, or raise FlowError."""
    if not isinstance(node_list, list) or len(node_list) > MAX_NODES:
        raise FlowError(Phrase('"nodes" must be a list of at most {limit} nodes.', limit=MAX_NODES))
    nodes: Nodes = {}
    for number, written in enumerate(node_list, 1):
        node = _checked_node(number, written)
        if node["id"] in nodes:
            raise field_error(node["id"], "id", Phrase("Two nodes have this id."))
        nodes[node["id"]] = node
    _check_start(nodes)
    # Each of these passes relies on the one before having checked every node.
    for id, node in nodes.items():
        _check_config(id, node)
    for id, node in nodes.items():
        if node["type"] == "injector":
            try:
                _check_injection(parse_path(node["config"]["to"]), nodes)
            except FlowError as error:
                raise field_error(id, "to", error) from None
    for id, node in nodes.items():
        _check_references(id, node, nodes)
    return nodes


def checked_edges(edge_list: Any, nodes: Nodes) -> dict[str, list[str]]:
    """Map each node to the nodes after it. A selector's targets count without being listed."""
    if not isinstance(edge_list, list):
        raise FlowError(Phrase('"edges" must be a list of [from, to].'))
    edges = {id: _targets_of(id, nodes) for id in nodes}
    for edge in edge_list:
        _check_edge(edge, nodes)
        start, end = edge
        if end in edges[start]:
            continue
        if target_fields := NODE_TYPES[nodes[start]["type"]].targets:
            problem = Phrase(
                "An edge leads from this node to {end}, but none of its targets does.",
                end=repr(end),
            )
            raise field_error(start, target_fields[0], problem)
        edges[start].append(end)
    reached = reachable(edges, START)
    for id in nodes:
        if id not in reached:
            raise NodeError(
                Phrase("Node {node} can never run: no edge leads to it from start.", node=repr(id))
            )
    return edges


def check_types(id: str, node: Json, config: Any, is_bound: bool) -> None:
    """Check the type of each field. Until the config is bound, a reference fits any type."""
    node_type = NODE_TYPES[node["type"]]
    if node_type.fields is None:
        return
    if not isinstance(config, dict):
        raise field_error(id, "config", Phrase("It must be an object."))
    for name, expected in node_type.fields.items():
        value = config.get(name)
        if isinstance(value, expected) or (value is None and name not in node_type.required):
            continue
        has_reference = isinstance(value, str) and references(value) and name not in node_type.fixed
        if is_bound or not has_reference:
            problem = Phrase(
                "It must be {expected}, not {value}.",
                expected=_TYPE_NAMES.get(expected, Phrase("an object")),
                value=short_repr(value),
            )
            raise field_error(id, name, problem)


def check_order(nodes: Nodes, edges: Edges) -> None:
    """Refuse a reference to a node that can never run earlier, since it would always be empty."""
    nodes_after: dict[str, set[str]] = {id: set() for id in nodes}
    for id in nodes:
        for end in edges[id]:
            nodes_after[id] |= reachable(edges, end)
    for id, node in nodes.items():
        for name, value in _bindable_fields(node).items():
            for source, *_ in references(value):
                if id not in nodes_after[source]:
                    problem = Phrase(
                        "{source} never runs before this node. Is an edge missing?", source=source
                    )
                    raise field_error(id, name, problem)


def _checked_node(number: int, node: Any) -> Json:
    if not (isinstance(node, dict) and isinstance(node.get("id"), str)):
        raise FlowError(
            Phrase('Node number {number} needs an "id", as text, and a "type".', number=number)
        )
    id = node["id"]
    if not re.fullmatch(r"[\w-]{1,60}", id):
        raise field_error(id, "id", Phrase("An id may have only letters, digits, _ and -."))
    _check_field_names(id, node, ["id", "type", "config", "description"])
    type_name = node.get("type", "var" if id in (START, END) else None)
    if not isinstance(type_name, str) or type_name not in NODE_TYPES:
        problem = Phrase(
            "There is no type {name}. {advice}",
            name=repr(type_name),
            advice=suggest_name(type_name, NODE_TYPES),
        )
        raise field_error(id, "type", problem)
    config = {} if node.get("config") is None else node["config"]
    return node | {"type": type_name, "config": config}


def _check_start(nodes: Nodes) -> None:
    if START not in nodes:
        raise FlowError(
            Phrase(
                "A flow begins at a node with the id 'start'. {advice}",
                advice=suggest_name(START, nodes),
            )
        )
    if not _has_variables(nodes[START]):
        problem = Phrase("It must be a var node, whose config names the flow's inputs.")
        raise field_error(START, "type", problem)


def _targets_of(id: str, nodes: Nodes) -> list[str]:
    """List the nodes that this node's config says it may go to, as a selector's does."""
    targets = []
    for name in NODE_TYPES[nodes[id]["type"]].targets:
        target = nodes[id]["config"].get(name)
        if target and target not in nodes:
            raise field_error(id, name, no_such_node(target, nodes))
        if target and target not in targets:
            targets.append(target)
    return targets


def _check_edge(edge: Any, nodes: Nodes) -> None:
    if not (isinstance(edge, list) and [type(end) for end in edge] == [str, str]):
        raise FlowError(Phrase("An edge is [from, to], not {edge}.", edge=short_repr(edge)))
    for end in edge:
        if end not in nodes:
            problem = no_such_node(end, nodes)
            raise FlowError(Phrase("Edge {edge}: {problem}", edge=edge, problem=problem))


def _check_field_names(id: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            problem = Phrase("There is no such field. {advice}", advice=suggest_name(name, known))
            raise field_error(id, name, problem)


def _check_config(id: str, node: Json) -> None:
    node_type, config = NODE_TYPES[node["type"]], node["config"]
    if node_type.fields is not None and isinstance(config, dict):
        _check_field_names(id, config, node_type.fields)
    for name in node_type.required:
        if not isinstance(config, dict) or name not in config:
            raise field_error(id, name, Phrase("It is missing."))
    check_types(id, node, config, is_bound=False)
    try:
        node_type.check(config)
    except FlowError as error:
        raise NodeError(Phrase("Node {node}, {problem}", node=repr(id), problem=error)) from None


def _bindable_fields(node: Json) -> Json:
    """Return the fields of a node's config in which references are filled in."""
    config = node["config"] if isinstance(node["config"], dict) else {"config": node["config"]}
    fixed = NODE_TYPES[node["type"]].fixed
    return {name: value for name, value in config.items() if name not in fixed}


def _check_references(id: str, node: Json, nodes: Nodes) -> None:
    for name, value in _bindable_fields(node).items():
        try:
            for path in references(value):
                _check_reference(path, nodes)
        except FlowError as error:
            raise field_error(id, name, error) from None
        for source in malformed_references(value):
            if source in nodes:
                problem = Phrase(
                    "A reference to {source} is not of the form {{node.field[0]}}.", source=source
                )
                raise field_error(id, name, problem)


def _check_reference(path: Path, nodes: Nodes) -> None:
    known = _output_fields(_node_at(path, nodes), nodes)
    if known is not None and len(path) > 1 and path[1] not in known:
        raise FlowError(no_such_field(path[0], path[1], known))


def _output_fields(node: Json, nodes: Nodes) -> Iterable[str] | None:
    """Return the fields of a node's output, or None if they are not known before it runs."""
    if not _has_variables(node):
        return NODE_TYPES[node["type"]].outputs
    fields = list(node["config"])
    for other in nodes.values():
        if other["type"] == "injector":
            path = parse_path(other["config"]["to"])
            if path == [node["id"]]:  # this injector changes the whole value
                return None
            if path[0] == node["id"]:
                fields.append(path[1])
    return fields


def _check_injection(path: Path, nodes: Nodes) -> None:
    node = _node_at(path, nodes)
    node_type = NODE_TYPES[node["type"]]
    if len(path) == 1:
        if node_type.fields is not None:
            advice = suggest_name("", node_type.fields)
            raise FlowError(Phrase("Name a field of {node}. {advice}", node=path[0], advice=advice))
        return
    id, field = path[:2]
    if node_type.fields is not None and field not in node_type.fields:
        raise FlowError(no_such_field(id, field, node_type.fields))
    # An injector may add a variable, but a name that is very like an existing one is a typo.
    variables = list(node["config"]) if _has_variables(node) else []
    if field not in variables and get_close_matches(field, variables, 1, 0.8):
        raise FlowError(no_such_field(id, field, variables))
    if field in node_type.fixed:
        raise FlowError(
            Phrase("{path} cannot be changed while the flow runs.", path=f"{id}.{field}")
        )


def _has_variables(node: Json) -> bool:
    return node["type"] == "var" and isinstance(node["config"], dict)


def _node_at(path: Path, nodes: Nodes) -> Json:
    if path[0] not in nodes:
        raise FlowError(no_such_node(path[0], nodes))
    return nodes[path[0]]
