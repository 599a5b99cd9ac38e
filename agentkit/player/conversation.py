"""The conversation tree that a run and its follow-ups form together."""

from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import assistant, user
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.views.graphs import Picture
from agentkit.views.markup import shorten
from agentkit.views.session_tree import session_tree

MAX_TURN_CHARS = 60


class Turn(NamedTuple):
    id: str
    parent_id: str | None
    number: int
    depth: int
    role: str
    content: str | None
    status: str


def conversation_tree(runs: Sequence[ListedRun], highlighted: Run) -> Picture:
    """Draw the runs as one tree, in which runs with the same history share a branch.

    A turn has the number of the first run that holds it.
    """
    turns: dict[tuple[str | None, str, str | None], Turn] = {}  # by parent, role and content
    last_turns: dict[Run, Turn] = {}
    for listed in runs:
        run = listed.run
        messages = [*run.recipe.history, user(run.task), assistant(run.answer or "")]
        parent_id = None
        for depth, message in enumerate(messages):
            role = str(message["role"])
            content = str(message["content"]) if message.get("content") else None
            shown = content and shorten(content, MAX_TURN_CHARS)
            new = Turn(
                str(len(turns)), parent_id, listed.number + 1, depth, role, shown, run.status
            )
            last_turns[run] = turns.setdefault((parent_id, role, content), new)
            parent_id = last_turns[run].id
    return session_tree(list(turns.values()), last_turns.get(highlighted))
