"""A conversation drawn as a tree, with one branch highlighted."""

from collections.abc import Sequence
from typing import Any

from agentkit.host.language import gettext
from agentkit.views.graphs import BLUE, GREY, Arrow, Box, Picture
from agentkit.views.labels import role_name, status_name

MAX_INDENT = 20


def session_tree(nodes: Sequence[Any], latest: Any = None) -> Picture:
    """Draw the nodes, and highlight the branch that ends at `latest`, by default the last node.

    Each node has `id`, `parent_id`, `number`, `depth`, `role`, `content` and `status`.
    """
    nodes_by_id = {node.id: node for node in nodes}
    highlighted = set()
    latest = latest or (nodes[-1] if nodes else None)
    node = latest
    while node:
        highlighted.add(node.id)
        node = nodes_by_id.get(node.parent_id)
    boxes = [_box(node, node.id in highlighted, node.id == latest.id) for node in nodes]
    arrows = [Arrow(node.parent_id, node.id) for node in nodes if node.parent_id]
    text = "\n".join(_outline(nodes)) or gettext("(no messages)")
    return Picture(tuple(boxes), tuple(arrows), text)


def _box(node: Any, is_highlighted: bool, is_latest: bool) -> Box:
    caption = f"{node.number}. {role_name(node.role)}"
    fill = BLUE if node.role == "user" else GREY
    if is_highlighted:
        return Box(node.id, _text(node), f"► {caption}", fill, "bold", is_current=is_latest)
    return Box(node.id, _text(node), caption, fill)


def _outline(nodes: Sequence[Any]) -> list[str]:
    """Write the tree as indented lines."""
    children: dict[str | None, list[Any]] = {}
    for node in reversed(nodes):
        children.setdefault(node.parent_id, []).append(node)
    lines = []
    stack = list(children.get(None, []))
    while stack:  # not recursion, because a conversation may be thousands of messages deep
        node = stack.pop()
        indent = "  " * min(node.depth, MAX_INDENT)
        start = " ".join(_text(node).split())[:100]
        lines.append(f"{indent}{node.number}. {role_name(node.role)}: {start}")
        stack += children.get(node.id, [])
    return lines


def _text(node: Any) -> str:
    return str(node.content) if node.content is not None else f"({status_name(node.status)})"
