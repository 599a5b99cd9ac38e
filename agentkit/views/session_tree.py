"""A conversation's tree, with its latest branch lit."""

from collections.abc import Sequence
from typing import Any

from agentkit.host.language import gettext
from agentkit.views.graphs import Arrow, Box, Picture

MAX_INDENT = 20


def session_tree(nodes: Sequence[Any], latest: Any = None) -> Picture:
    """Each node has `id`, `parent_id`, `number`, `depth`, `role`, `content` and `status`."""
    by_id, lit = {node.id: node for node in nodes}, set()
    node = latest or (nodes[-1] if nodes else None)
    while node:
        lit.add(node.id)
        node = by_id.get(node.parent_id)
    boxes = [
        Box(
            node.id,
            _text(node),
            f"{'► ' * (node.id in lit)}{node.number}. {gettext(node.role)}",
            "#dbeafe" if node.role == "user" else "#f1f3f7",
            "bold" if node.id in lit else "",
        )
        for node in nodes
    ]
    arrows = [Arrow(node.parent_id, node.id) for node in nodes if node.parent_id]
    return Picture(tuple(boxes), tuple(arrows), "\n".join(_outline(nodes)) or "(no messages)")


def _outline(nodes: Sequence[Any]) -> list[str]:
    children: dict[str | None, list[Any]] = {}
    for node in reversed(nodes):
        children.setdefault(node.parent_id, []).append(node)
    lines, waiting = [], list(children.get(None, []))
    while waiting:  # not by recursion: a chain may be thousands deep
        node = waiting.pop()
        indent = "  " * min(node.depth, MAX_INDENT)
        lines.append(f"{indent}{node.number}. {node.role}: {' '.join(_text(node).split())[:100]}")
        waiting += children.get(node.id, [])
    return lines


def _text(node: Any) -> str:
    return str(node.content) if node.content is not None else f"({gettext(node.status)})"
