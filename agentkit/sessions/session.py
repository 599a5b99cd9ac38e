"""A store of sessions, and what can be done in one: ask, branch, decide, look back."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, delete, insert, select, update

from agentkit.core import Json, Message, Model
from agentkit.flows import Flow
from agentkit.host.keys import hide_keys
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.sessions import feed, leases, logs, tree
from agentkit.sessions.audit import audit
from agentkit.sessions.database import Database
from agentkit.sessions.errors import Conflict, NotFound
from agentkit.sessions.tables import events, nodes, sessions
from agentkit.sessions.tree import Node
from agentkit.sessions.turn import Hold, Turn
from agentkit.views.session_tree import session_tree

LATEST: Any = object()
PATIENCE_SECONDS = 60.0  # for another process to let go of a node


class Store:
    """`url` is a SQLite file or a PostgreSQL address; by default AGENTKIT_DATABASE_URL."""

    def __init__(self, url: str | Path | None = None) -> None:
        self.database = Database(url)
        self.leases = leases.Leases(self.database)
        self.on_change: Callable[[str], None] = lambda session_id: None

    def create(self, title: str = "") -> "Session":
        row = {"id": uuid4().hex, "title": hide_keys(title), "created_at": time.time()}
        with self.database.writing() as db:
            db.execute(insert(sessions).values(node_count=0, event_count=0, **row))
        return self.get(str(row["id"]))

    def get(self, id: str) -> "Session":
        with self.database.reading() as db:
            return Session(self, tree.get_session(db, id))

    def latest(self, limit: int = 50, offset: int = 0) -> list["Session"]:
        query = select(sessions).order_by(sessions.c.created_at.desc(), sessions.c.id)
        with self.database.reading() as db:
            return [Session(self, row) for row in db.execute(query.limit(limit).offset(offset))]

    def node(self, id: str) -> Node:
        self.fail_abandoned()
        with self.database.reading() as db:
            return tree.get_node(db, id)

    def fail_abandoned(self) -> None:
        for node in leases.fail_abandoned(self.database):
            self.on_change(node.session_id)

    def close(self) -> None:
        self.database.close()


class Session:
    """Wherever a node is wanted, its id will do."""

    def __init__(self, store: Store, row: Any) -> None:
        self.store, self._database = store, store.database
        self.id, self.title, self.created_at = row.id, row.title, row.created_at
        self.node_count, self.event_count = row.node_count, row.event_count  # when it was read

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
            memory = logs.history_for(db, question, max_turns)
            state = _state_above(db, above) | (options.pop("state", None) or {})
            run = Run(pattern, message, tools, model, state=state, **memory, **options)
            recipe = {"head": _head(run), "max_turns": max_turns, "remember": remember}
            values = {"recipe": recipe, "state": state, **_running(owner)}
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
        owner, deadline = uuid4().hex, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.store.fail_abandoned()
            with self._database.writing() as db:
                tree.lock_session(db, self.id)
                if (found := self._node(db, node)).status != "running":
                    return self._take_up(db, found, owner, first, given)
            time.sleep(0.1)
        raise Conflict("That node is still running. Try again when it has paused.")

    def _take_up(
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
        db.execute(update(nodes).where(nodes.c.id == node.id).values(_running(owner)))
        feed.publish(db, node, [feed.status_event("running")])
        logs.LogWriter(node, stored).write(db, run.log.entries)
        return self._turn(replace(node, status="running", stop_reason=None), run, owner)

    # Looking back

    @property
    def nodes(self) -> list[Node]:
        self.store.fail_abandoned()
        with self._database.reading() as db:
            return tree.find_nodes(db, nodes.c.session_id == self.id)

    def children(self, node: Node | str) -> list[Node]:
        with self._database.reading() as db:
            return tree.find_nodes(db, nodes.c.parent_id == self._node(db, node).id)

    def context(self, node: Node | str) -> list[Message]:
        """What a turn below this node would remember."""
        with self._database.reading() as db:
            return tree.as_messages(tree.chain(db, self._node(db, node).id))

    def events(
        self, node: Node | str | None = None, after: int = 0, limit: int | None = None
    ) -> list[Json]:
        """The events of one node's run; or all the session's, with each change of status."""
        with self._database.reading() as db:
            if node is None:
                tree.get_session(db, self.id)
                return feed.read(
                    db, events.c.session_id == self.id, events.c.number > after, limit=limit
                )
            found = feed.read(db, events.c.node_id == self._node(db, node).id)
        return [event for event in found if event.get("seq", 0) > after][:limit]

    def tool_calls(self, node: Node | str) -> list[Json]:
        with self._database.reading() as db:
            return audit(db, self._node(db, node))

    def run(self, node: Node | str, **given: Any) -> Run:
        """A copy of the node's run, to show, fork or save. Nothing done to it is stored."""
        with self._database.reading() as db:
            return self._load(db, self._node(db, node), given)

    def delete(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(sessions).where(sessions.c.id == self.id))
        self.store.on_change(self.id)

    def __repr__(self) -> str:
        return repr(session_tree(self.nodes))

    def _repr_html_(self) -> str:
        return session_tree(self.nodes)._repr_html_()

    def _turn(self, node: Node, run: Run, owner: str) -> Turn:
        return Turn(node, run, Hold(self._database, self.store.leases, self.store.on_change, owner))

    def _node(self, db: Connection, node: Node | str) -> Node:
        found = tree.get_node(db, node.id if isinstance(node, Node) else node)
        if found.session_id != self.id:
            raise NotFound(f"The node {found.id} is in another session.")
        return found

    def _parent(self, db: Connection, parent: Node | str | None) -> Node | None:
        if parent is LATEST:
            last = nodes.c.number == tree.get_session(db, self.id).node_count
            parent = next(iter(tree.find_nodes(db, nodes.c.session_id == self.id, last)), None)
        found = None if parent is None else self._node(db, parent)
        if found and found.status in ("running", "waiting"):
            advice = "Wait for it" if found.status == "running" else "Approve or reject its calls"
            raise Conflict(f"Node {found.id} is {found.status}. {advice}, or branch from another.")
        return found

    def _load(self, db: Connection, node: Node, given: Json) -> Run:
        if node.role != "assistant" or not node.parent_id:
            raise Conflict("That is a user's node. Only an assistant's has a run.")
        return Run.load(logs.read_run(db, node, tree.get_node(db, node.parent_id)), **given)


def _running(owner: str) -> Json:
    lease_ends = time.time() + leases.LEASE_SECONDS
    return {"status": "running", "stop_reason": None, "owner": owner, "lease_ends": lease_ends}


def _head(run: Run) -> Json:
    """Without the task and the earlier turns, which the tree has."""
    saved = run.to_saved()
    options = {name: value for name, value in saved.options.items() if name != "history"}
    return replace(saved, task="", options=options).to_json()


def _state_above(db: Connection, node: Node | None) -> Json:
    """A refund is remembered down its own branch, and in no other."""
    while node and node.role != "assistant":
        node = tree.get_node(db, node.parent_id) if node.parent_id else None
    return dict(db.scalar(select(nodes.c.state).where(nodes.c.id == node.id)) or {}) if node else {}
