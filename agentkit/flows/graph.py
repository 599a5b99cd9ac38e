"""The shape of a flow: which edges loop back, where branches join, and when a join may run."""

from collections.abc import Mapping, Sequence

START = "start"
END = "end"
Edges = Mapping[str, Sequence[str]]  # from each node to the nodes after it


class Graph:
    def __init__(self, edges: Edges) -> None:
        self.edges = edges
        self._forward = _without_loops(edges)
        all_ends = [end for ends in edges.values() for end in ends]
        self.joins = {node for node in edges if all_ends.count(node) > 1 or node == START}

    def ready(self, waiting: Sequence[str]) -> list[str]:
        """Return the waiting joins that may run now, because no other waiting join leads to them.

        A branch that a selector skipped is not waiting anywhere, so it holds nothing up.
        """

        def is_ready(node: str, edges: Edges) -> bool:
            others = set(waiting) - reachable(self._forward, node)
            return not any(node in reachable(edges, other) for other in others)

        # Inside a loop every node leads to every other. Then only the current round counts.
        return (
            [node for node in waiting if is_ready(node, self.edges)]
            or [node for node in waiting if is_ready(node, self._one_round_for(node))]
            or [node for node in waiting if is_ready(node, self._forward)]
        )

    def _one_round_for(self, node: str) -> Edges:
        """Drop the back edges of the loops that this node is in. Inner loops keep theirs."""

        def closes_its_loop(start: str, end: str) -> bool:
            is_inside = node == end or start in reachable({**self.edges, end: []}, node)
            return end not in self._forward[start] and is_inside

        return {
            start: [end for end in ends if not closes_its_loop(start, end)]
            for start, ends in self.edges.items()
        }


def reachable(edges: Edges, start: str) -> set[str]:
    """Return `start` and every node that the edges lead to from there."""
    found = {start}
    frontier = [start]
    while frontier:
        new = set(edges[frontier.pop()]) - found
        found |= new
        frontier += new
    return found


def _without_loops(edges: Edges) -> Edges:
    """Drop each back edge, which leads to a node that came earlier on the path from the start."""
    forward: dict[str, list[str]] = {}

    def visit(node: str, ancestors: set[str]) -> None:
        forward[node] = [end for end in edges[node] if end not in ancestors]
        for end in forward[node]:
            if end not in forward:
                visit(end, ancestors | {end})

    visit(START, {START})
    return forward
