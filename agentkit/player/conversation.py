"""The conversation tree that a run and its follow-ups form together."""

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


def conversation_tree(runs: Sequence[Run], highlighted: Run) -> Picture:
    """Draw the runs as one tree, in which runs with the same history share a branch."""
    turns: dict[tuple[str | None, str, str | None], Turn] = {}  # by parent, role and content
    last_turns: dict[Run, Turn] = {}
    for run in runs:
        messages = [*run.recipe.history, user(run.task), assistant(run.answer or "")]
        parent_id = None
        for depth, message in enumerate(messages):
            role = str(message["role"])
            content = str(message["content"]) if message.get("content") else None
            number = len(turns) + 1
            new = Turn(str(number), parent_id, number, depth, role, content, run.status)
            last_turns[run] = turns.setdefault((parent_id, role, content), new)
            parent_id = last_turns[run].id
    return session_tree(list(turns.values()), last_turns.get(highlighted))
