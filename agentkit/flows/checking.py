"""Check a flow before it runs. Each complaint names the node, the field and the nearest name."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from agentkit.core import Json
from agentkit.flows.binding import Path, malformed_references, parse_path, references
from agentkit.flows.errors import FlowError, field_error
from agentkit.flows.graph import START, Edges, reachable
from agentkit.flows.registry import NODE_TYPES
from agentkit.host.datafiles import nearest

MAX_NODES = 200
Nodes = dict[str, Json]
_TYPE_NAMES = {str: "text", list: "a list", dict: "an object"}


def checked_nodes(listed: Any) -> Nodes:
    if not isinstance(listed, list) or len(listed) > MAX_NODES:
        raise FlowError(f'"nodes" must be a list of {MAX_NODES} at most.')
    nodes: Nodes = {}
    for number, node in enumerate(listed, 1):
        if not (isinstance(node, dict) and isinstance(id := node.get("id"), str)):
            raise FlowError(f'Node number {number} needs an "id", as text, and a "type".')
        if not re.fullmatch(r"[\w-]{1,60}", id):
            raise field_error(id, "id", "An id has only letters, digits, _ and -.")
        if id in nodes:
            raise field_error(id, "id", "Two nodes have this id.")
        _check_names(id, node, ["id", "type", "config", "description"])
        type_name = node.get("type", "var" if id in (START, "end") else None)
        if not isinstance(type_name, str) or type_name not in NODE_TYPES:
            raise field_error(
                id, "type", f"There is no type {type_name!r}. {nearest(type_name, NODE_TYPES)}"
            )
        config = {} if node.get("config") is None else node["config"]
        nodes[id] = node | {"type": type_name, "config": config}
    if START not in nodes:
        raise FlowError(f"A flow begins at a node with the id 'start'. {nearest(START, nodes)}")
    if nodes[START]["type"] != "var" or not isinstance(nodes[START]["config"], dict):
        raise field_error(
            START, "type", "It must be a var node, whose config names the flow's inputs."
        )
    for id, node in nodes.items():
        _check_config(id, node)
    for id, node in nodes.items():
        try:
            if node["type"] == "injector":
                _check_injection(parse_path(node["config"]["to"]), nodes)
        except FlowError as error:
            raise field_error(id, "to", error) from None
    for id, node in nodes.items():
        _check_references(id, node, nodes)
    return nodes


def checked_edges(listed: Any, nodes: Nodes) -> dict[str, list[str]]:
    """From each node to those after it. A selector's targets count without being listed."""
    if not isinstance(listed, list):
        raise FlowError('"edges" must be a list of [from, to].')
    edges: dict[str, list[str]] = {id: [] for id in nodes}
    for id, node in nodes.items():
        for name in NODE_TYPES[node["type"]].targets:
            if (end := node["config"].get(name)) and end not in nodes:
                raise field_error(id, name, f"There is no node {end!r}. {nearest(end, nodes)}")
            edges[id] += [end] if end and end not in edges[id] else []
    for edge in listed:
        if not (isinstance(edge, list) and [type(end) for end in edge] == [str, str]):
            raise FlowError(f"An edge is [from, to], not {edge!r:.80}.")
        for end in edge:
            if end not in nodes:
                raise FlowError(f"Edge {edge}: there is no node {end!r}. {nearest(end, nodes)}")
        start, end = edge
        if end not in edges[start]:
            if targets := NODE_TYPES[nodes[start]["type"]].targets:
                raise field_error(
                    start, targets[0], f"It never goes to {end!r}, though an edge does."
                )
            edges[start].append(end)
    reached = reachable(edges, START)
    if lost := [id for id in nodes if id not in reached]:
        raise FlowError(f"Node {lost[0]!r} can never run: no edge leads to it from start.")
    return edges


def check_types(id: str, node: Json, config: Any, is_bound: bool) -> None:
    kind = NODE_TYPES[node["type"]]
    if kind.fields is not None and not isinstance(config, dict):
        raise field_error(id, "config", "It must be an object.")
    for name, wanted in (kind.fields or {}).items():
        value = config.get(name)
        is_reference = isinstance(value, str) and any(references(value)) and name not in kind.fixed
        if value is None and (name not in kind.required or wanted is object):
            continue
        if not isinstance(value, wanted) and (is_bound or not is_reference):
            raise field_error(
                id, name, f"It must be {_TYPE_NAMES.get(wanted, 'an object')}, not {value!r:.60}."
            )


def _check_names(id: str, given: Iterable[str], known: Iterable[str]) -> None:
    for name in given:
        if name not in known:
            raise field_error(id, name, f"There is no such field. {nearest(name, known)}")


def _check_config(id: str, node: Json) -> None:
    kind, config = NODE_TYPES[node["type"]], node["config"]
    if kind.fields is not None and isinstance(config, dict):
        _check_names(id, config, kind.fields)
    if missing := [
        name for name in kind.required if not isinstance(config, dict) or name not in config
    ]:
        raise field_error(id, missing[0], "It is missing.")
    check_types(id, node, config, is_bound=False)
    try:
        kind.check(config)
    except FlowError as error:
        raise FlowError(f"Node {id!r}, {error}") from None


def check_order(nodes: Nodes, edges: Edges) -> None:
    """A reference to a node that cannot come earlier would always be empty."""
    later = {id: set().union(*(reachable(edges, end) for end in edges[id])) for id in nodes}
    for id, node in nodes.items():
        for name, value in _bound_fields(node):
            if early := [path[0] for path in references(value) if id not in later[path[0]]]:
                raise field_error(
                    id, name, f"{early[0]} never runs before this node. Is an edge missing?"
                )


def _bound_fields(node: Json) -> list[tuple[str, Any]]:
    config = node["config"] if isinstance(node["config"], dict) else {"config": node["config"]}
    return [(name, v) for name, v in config.items() if name not in NODE_TYPES[node["type"]].fixed]


def _check_references(id: str, node: Json, nodes: Nodes) -> None:
    for name, value in _bound_fields(node):
        try:
            for path in references(value):
                _check_reference(path, nodes)
        except FlowError as error:
            raise field_error(id, name, error) from None
        if meant := [start for start in malformed_references(value) if start in nodes]:
            raise field_error(
                id, name, f"A reference to {meant[0]} is not of the form {{{{node.field[0]}}}}."
            )


def _check_reference(path: Path, nodes: Nodes) -> None:
    node = _node_at(path, nodes)
    known = NODE_TYPES[node["type"]].outputs
    if node["type"] == "var" and isinstance(node["config"], dict):
        injected = [
            parse_path(n["config"]["to"]) for n in nodes.values() if n["type"] == "injector"
        ]
        added = [to[1:2] for to in injected if to[0] == path[0]]
        known = [*node["config"], *(to[0] for to in added)] if all(added) else None
    if known is not None and path[1:] and path[1] not in known:
        raise FlowError(f"{path[0]} has no field {path[1]!r}. {nearest(path[1], known)}")


def _check_injection(path: Path, nodes: Nodes) -> None:
    node = _node_at(path, nodes)
    kind = NODE_TYPES[node["type"]]
    if kind.fields is not None and not path[1:]:
        raise FlowError(f"Name a field of {path[0]}. {nearest('', kind.fields)}")
    if kind.fields is not None and path[1] not in kind.fields:
        raise FlowError(f"{path[0]} has no field {path[1]!r}. {nearest(path[1], kind.fields)}")
    # It may add a variable, but one that is nearly an old one is a slip.
    old = list(node["config"]) if node["type"] == "var" and isinstance(node["config"], dict) else []
    if path[1:] and path[1] not in old and get_close_matches(path[1], old, 1, 0.8):
        raise FlowError(f"{path[0]} has no field {path[1]!r}. {nearest(path[1], old)}")
    if path[1:] and path[1] in kind.fixed:
        raise FlowError(f"{'.'.join(path[:2])} cannot be changed while the flow runs.")


def _node_at(path: Path, nodes: Nodes) -> Json:
    if path[0] not in nodes:
        raise FlowError(f"There is no node {path[0]!r}. {nearest(path[0], nodes)}")
    return nodes[path[0]]
