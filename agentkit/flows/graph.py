"""A flow's shape: which edges loop back, where branches join, and when a join may run."""

from collections.abc import Mapping, Sequence

START = "start"
Edges = Mapping[str, Sequence[str]]  # from each node to those after it


class Graph:
    def __init__(self, edges: Edges) -> None:
        self.edges = edges
        self._forward = _without_loops(edges)
        ends = [end for ends in edges.values() for end in ends]
        self.joins = {node for node in edges if ends.count(node) > 1 or node == START}

    def ready(self, waiting: Sequence[str]) -> list[str]:
        """Those that no other can still lead to. A skipped branch is not among them."""

        def is_ready(node: str, edges: Edges) -> bool:
            later = reachable(self._forward, node)
            return not any(node in reachable(edges, other) for other in set(waiting) - later)

        # Inside a loop everything leads to everything, and then only this round of it counts.
        return (
            [node for node in waiting if is_ready(node, self.edges)]
            or [node for node in waiting if is_ready(node, self._one_round_for(node))]
            or [node for node in waiting if is_ready(node, self._forward)]
        )

    def _one_round_for(self, node: str) -> Edges:
        """Without the back edges of the loops that this node is in. Inner loops keep theirs."""

        def closes_its_loop(start: str, end: str) -> bool:
            is_inside = node == end or start in reachable({**self.edges, end: []}, node)
            return end not in self._forward[start] and is_inside

        return {a: [b for b in ends if not closes_its_loop(a, b)] for a, ends in self.edges.items()}


def reachable(edges: Edges, start: str) -> set[str]:
    found, frontier = {start}, [start]
    while frontier:
        new = set(edges[frontier.pop()]) - found
        found |= new
        frontier += new
    return found


def _without_loops(edges: Edges) -> Edges:
    """Drop each edge that leads back to a node on the way from the start."""
    forward: dict[str, list[str]] = {}

    def visit(node: str, ancestors: set[str]) -> None:
        forward[node] = [end for end in edges[node] if end not in ancestors]
        for end in forward[node]:
            if end not in forward:
                visit(end, ancestors | {end})

    visit(START, {START})
    return forward
