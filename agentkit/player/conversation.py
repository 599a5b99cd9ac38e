"""The tree that some runs make together. Each run's `history` says where it hangs."""

from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import assistant, user
from agentkit.run import Run
from agentkit.views.graphs import Picture
from agentkit.views.session_tree import session_tree


class Turn(NamedTuple):
    id: str
    parent_id: str | None
    number: int
    depth: int
    role: str
    content: str | None
    status: str


def conversation_tree(runs: Sequence[Run], lit: Run) -> Picture:
    turns: dict[tuple[str | None, str, str | None], Turn] = {}
    ends: dict[Run, Turn] = {}
    for run in runs:
        history = run.recipe.history
        parent_id = None
        for depth, message in enumerate([*history, user(run.task), assistant(run.answer or "")]):
            role, content = str(message["role"]), str(message.get("content") or "") or None
            number = len(turns) + 1
            new = Turn(str(number), parent_id, number, depth, role, content, run.status)
            ends[run] = turns.setdefault((parent_id, role, content), new)
            parent_id = ends[run].id
    return session_tree(list(turns.values()), ends.get(lit))
