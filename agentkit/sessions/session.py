"""What can be done in a session: ask, branch, decide and go on."""

import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, delete, select, update

from agentkit.core import Json, Model
from agentkit.flows import Flow
from agentkit.host.keys import hide_keys
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.sessions import feed, leases, run_logs, tree
from agentkit.sessions.errors import Conflict
from agentkit.sessions.history import History
from agentkit.sessions.tables import nodes, sessions
from agentkit.sessions.tree import Node
from agentkit.sessions.turn import Lease, Turn

LATEST: Any = object()
MAX_WAIT_SECONDS = 60.0  # for another process to let go of a node


class Session(History):
    """Wherever a node is wanted, its id will do."""

    # Asking

    def ask(self, message: str, *how: Any, **options: Any) -> Node:
        """`start` a turn and finish it. Gives back the assistant's node."""
        return self.start(message, *how, **options).finish()

    def start(
        self,
        message: str,
        pattern: Pattern | Flow | str = "function_calling",
        tools: Tools | None = None,
        model: Model | str | None = None,
        *,
        parent: Node | str | None = LATEST,
        max_turns: int | None = None,
        remember: Any = None,
        **options: Any,
    ) -> Turn:
        """Add the message, and a node for its answer. The other arguments are those of Run.

        Args:
            parent: The node to go on from. Any but the latest makes a branch; None, a new root.
            max_turns: Remember only so many earlier turns.
            remember: JSON to keep with the node. The service keeps its tools' versions there.
        """
        if "history" in options:
            raise TypeError("In a session, the history is the chain of ancestors. Pass `parent`.")
        if not (isinstance(message, str) and message.strip()):
            raise ValueError("The message must be text, and not empty.")
        if max_turns is not None and max_turns < 0:
            raise ValueError(f"max_turns must be 0 or more, not {max_turns}.")
        self.store.fail_abandoned()
        message, owner = hide_keys(message), uuid4().hex
        with self._database.writing() as db:
            tree.lock_session(db, self.id)
            above = self._parent(db, parent)
            question = tree.add_node(
                db, self.id, above, role="user", content=message, status="done"
            )
            memory = run_logs.history_for(db, question, max_turns)
            state = _inherited_state(db, above) | (options.pop("state", None) or {})
            run = Run(pattern, message, tools, model, state=state, **memory, **options)
            recipe = {"head": _saved_header(run), "max_turns": max_turns, "remember": remember}
            values = {"recipe": recipe, "state": state, **_running_columns(owner)}
            node = tree.add_node(db, self.id, question, role="assistant", **values)
            feed.publish(db, node, [feed.status_event("running")])
        return self._turn(node, run, owner)

    # Going on, in this process or another. `given` is what Run.load takes: tools, model, pattern

    def approve(
        self, node: Node | str, id: str, args: Json | None = None, by: str = "person", **given: Any
    ) -> Node:
        return self.resume(node, lambda run: run.approve(id, args, by), **given).finish()

    def reject(
        self, node: Node | str, id: str, reason: str = "", by: str = "person", **given: Any
    ) -> Node:
        return self.resume(node, lambda run: run.reject(id, reason, by), **given).finish()

    def resume(
        self, node: Node | str, first: Callable[[Run], object] = lambda run: None, **given: Any
    ) -> Turn:
        """Take up a waiting or failed node, and do `first` to its run. Rivals take turns."""
        owner, deadline = uuid4().hex, time.monotonic() + MAX_WAIT_SECONDS
        while time.monotonic() < deadline:
            self.store.fail_abandoned()
            with self._database.writing() as db:
                tree.lock_session(db, self.id)
                if (found := self._node(db, node)).status != "running":
                    return self._resume_node(db, found, owner, first, given)
            time.sleep(0.1)
        raise Conflict("That node is still running. Try again when it has paused.")

    def _resume_node(
        self, db: Connection, node: Node, owner: str, first: Callable[[Run], object], given: Json
    ) -> Turn:
        run = self._load(db, node, given)
        stored = list(run.log.entries)
        first(run)  # a decision that cannot be made raises here, and changes nothing
        if run.status == "done":
            return Turn(node, run)
        if tree.find_nodes(db, nodes.c.parent_id == node.id):
            raise Conflict("Later turns rest on this node as it is. Ask again on a new branch.")
        run.recipe.start().close()  # it raises if a tool or the pattern must be passed again
        db.execute(update(nodes).where(nodes.c.id == node.id).values(_running_columns(owner)))
        feed.publish(db, node, [feed.status_event("running")])
        run_logs.LogWriter(node, stored).write(db, run.log.entries)
        return self._turn(replace(node, status="running", stop_reason=None), run, owner)

    def delete(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(sessions).where(sessions.c.id == self.id))
        self.store.on_change(self.id)

    def _turn(self, node: Node, run: Run, owner: str) -> Turn:
        return Turn(
            node, run, Lease(self._database, self.store.leases, self.store.on_change, owner)
        )

    def _parent(self, db: Connection, parent: Node | str | None) -> Node | None:
        if parent is LATEST:
            last = nodes.c.number == tree.get_session(db, self.id).node_count
            parent = next(iter(tree.find_nodes(db, nodes.c.session_id == self.id, last)), None)
        found = None if parent is None else self._node(db, parent)
        if found and found.status in ("running", "waiting"):
            advice = "Wait for it" if found.status == "running" else "Approve or reject its calls"
            raise Conflict(f"Node {found.id} is {found.status}. {advice}, or branch from another.")
        return found


def _running_columns(owner: str) -> Json:
    lease_ends = time.time() + leases.LEASE_SECONDS
    return {"status": "running", "stop_reason": None, "owner": owner, "lease_ends": lease_ends}


def _saved_header(run: Run) -> Json:
    """Without the task and the earlier turns, which the tree has."""
    saved = run.to_saved()
    options = {name: value for name, value in saved.options.items() if name != "history"}
    return replace(saved, task="", options=options).to_json()


def _inherited_state(db: Connection, node: Node | None) -> Json:
    """A refund is remembered down its own branch, and in no other."""
    while node and node.role != "assistant":
        node = tree.get_node(db, node.parent_id) if node.parent_id else None
    return dict(db.scalar(select(nodes.c.state).where(nodes.c.id == node.id)) or {}) if node else {}


def __getattr__(name: str) -> Any:
    if name != "Store":  # which programs written for the first release import from here
        raise AttributeError(name)
    return import_module("agentkit.sessions").Store
