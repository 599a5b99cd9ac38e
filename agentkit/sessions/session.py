"""A session, in which you can ask, branch, decide on tool calls and read what has happened."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, delete, select, update

from agentkit.core import Json, Message, Model, Phrase
from agentkit.flows import Flow
from agentkit.host.keys import hide_keys
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.sessions.audit import audit
from agentkit.sessions.database import Database
from agentkit.sessions.errors import Conflict, NotFound
from agentkit.sessions.feed import find_events, publish_status
from agentkit.sessions.leases import Leases, fail_abandoned, renewal
from agentkit.sessions.run_logs import LogWriter, history_option, read_run, recipe_of
from agentkit.sessions.tables import events, nodes, sessions
from agentkit.sessions.tree import (
    Node,
    add_node,
    as_messages,
    chain,
    find_nodes,
    get_node,
    get_session,
    lock_session,
)
from agentkit.sessions.turn import Turn
from agentkit.views.session_tree import session_tree

LATEST: Any = object()  # the default `parent`, since None means a new root
MAX_WAIT_SECONDS = 60.0  # for another turn to release a node


class Session:
    """One conversation tree. Every method that takes a node also accepts the node's id."""

    def __init__(self, database: Database, leases: Leases, row: Row[Any]) -> None:
        self._database = database
        self._leases = leases
        self.id: str = row.id
        self.title: str = row.title
        self.created_at: float = row.created_at
        # These two counts are from the moment when the session was read.
        self.node_count: int = row.node_count
        self.event_count: int = row.event_count

    # Asking

    def ask(self, message: str, *arguments: Any, **options: Any) -> Node:
        """Call `start` with these arguments, finish the turn, and return the assistant's node."""
        return self.start(message, *arguments, **options).finish()

    def start(
        self,
        message: str,
        pattern: Pattern | Flow | str = "function_calling",
        tools: Tools | None = None,
        model: Model | str | None = None,
        *,
        parent: Node | str | None = LATEST,
        max_turns: int | None = None,
        app_data: Any = None,
        **options: Any,
    ) -> Turn:
        """Add a node for the message and one for its answer. Other arguments are those of Run.

        Args:
            parent: The node to continue from. An earlier node makes a branch, and None a new root.
            max_turns: Remember at most this many earlier turns.
            app_data: JSON to store with the node. The service stores its tools' versions there.
        """
        _check_arguments(message, max_turns, options)
        fail_abandoned(self._database)
        message = hide_keys(message)
        owner = uuid4().hex
        with self._database.writing() as db:
            lock_session(db, self.id)
            parent = self._find_parent(db, parent)
            question = add_node(db, self.id, parent, role="user", content=message, status="done")
            history = history_option(db, question, max_turns)
            state = _inherited_state(db, parent) | (options.pop("state", None) or {})
            run = Run(pattern, message, tools, model, state=state, **history, **options)
            recipe = {"head": _saved_header(run), "max_turns": max_turns, "remember": app_data}
            columns = {"recipe": recipe, "state": state, **_running_columns(owner)}
            node = add_node(db, self.id, question, role="assistant", **columns)
            publish_status(db, node, "running")
        return Turn(node, run, self._leases.acquire(owner))

    def _find_parent(self, db: Connection, parent: Node | str | None) -> Node | None:
        """Return the node that a new message goes below, and check that it can have children."""
        if parent is LATEST:
            is_latest = nodes.c.number == get_session(db, self.id).node_count
            latest = find_nodes(db, nodes.c.session_id == self.id, is_latest)
            parent = latest[0] if latest else None
        if parent is None:
            return None
        node = self._get_node(db, parent)
        if node.status == "running":
            raise Conflict(
                Phrase(
                    "Node {id} is running. Wait for it, or branch from another node.", id=node.id
                )
            )
        if node.status == "waiting":
            raise Conflict(
                Phrase(
                    "Node {id} is waiting. "
                    "Approve or reject its calls, or branch from another node.",
                    id=node.id,
                )
            )
        return node

    # Continuing, in this process or another. `load_options` are for Run.load: tools, model, pattern

    def approve(
        self,
        node: Node | str,
        id: str,
        args: Json | None = None,
        by: str = "person",
        **load_options: Any,
    ) -> Node:
        return self.resume(node, lambda run: run.approve(id, args, by), **load_options).finish()

    def reject(
        self, node: Node | str, id: str, reason: str = "", by: str = "person", **load_options: Any
    ) -> Node:
        return self.resume(node, lambda run: run.reject(id, reason, by), **load_options).finish()

    def resume(
        self, node: Node | str, decide: Callable[[Run], object] | None = None, **load_options: Any
    ) -> Turn:
        """Continue a waiting or failed node, after calling `decide` with its run.

        If another turn is running the node, wait until that turn pauses or ends.
        """
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while time.monotonic() < deadline:
            fail_abandoned(self._database)
            with self._database.writing() as db:
                lock_session(db, self.id)
                node = self._get_node(db, node)
                if node.status != "running":
                    return self._resume_node(db, node, decide, load_options)
            time.sleep(0.1)
        raise Conflict(Phrase("That node is still running. Try again when it has paused."))

    def _resume_node(
        self, db: Connection, node: Node, decide: Callable[[Run], object] | None, load_options: Json
    ) -> Turn:
        run = _load_run(db, node, load_options)
        writer = LogWriter(node, run.log.entries)
        if decide:
            decide(run)  # an impossible decision raises here, before anything is stored
        if run.status == "done":
            return Turn(node, run)
        if find_nodes(db, nodes.c.parent_id == node.id):
            raise Conflict(
                Phrase(
                    "Later turns depend on this node, so it cannot change. "
                    "Ask again on a new branch."
                )
            )
        run.recipe.start().close()  # this raises if a tool or the pattern must be passed again
        owner = uuid4().hex
        recipe = recipe_of(db, node)
        recipe["head"] = recipe["head"] | run.spending.to_json()  # the caller may have changed it
        columns = {"recipe": recipe, **_running_columns(owner)}
        db.execute(update(nodes).where(nodes.c.id == node.id).values(columns))
        publish_status(db, node, "running")
        writer.write(db, run.log.entries)
        node = replace(node, status="running", stop_reason=None)
        return Turn(node, run, self._leases.acquire(owner))

    def delete(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(sessions).where(sessions.c.id == self.id))
        self._database.on_change(self.id)

    # Reading

    @property
    def nodes(self) -> list[Node]:
        fail_abandoned(self._database)
        with self._database.reading() as db:
            return find_nodes(db, nodes.c.session_id == self.id)

    def children(self, node: Node | str) -> list[Node]:
        with self._database.reading() as db:
            return find_nodes(db, nodes.c.parent_id == self._get_node(db, node).id)

    def context(self, node: Node | str) -> list[Message]:
        """Return the messages that a turn below this node would remember."""
        with self._database.reading() as db:
            return as_messages(chain(db, self._get_node(db, node).id))

    def events(
        self, node: Node | str | None = None, after: int = 0, limit: int | None = None
    ) -> list[Json]:
        """Return the events of one node's run, whose `seq` is greater than `after`.

        With no node, return the whole session's events and changes of status, by `event_id`.
        """
        with self._database.reading() as db:
            if node is None:
                get_session(db, self.id)  # this raises if the session has been deleted
                is_new = events.c.number > after
                return find_events(db, events.c.session_id == self.id, is_new, limit=limit)
            node_events = find_events(db, events.c.node_id == self._get_node(db, node).id)
        return [event for event in node_events if event.get("seq", 0) > after][:limit]

    def tool_calls(self, node: Node | str) -> list[Json]:
        """Return the node's audit, which has a row for each attempt at a tool call."""
        with self._database.reading() as db:
            return audit(db, self._get_node(db, node))

    def run(self, node: Node | str, **load_options: Any) -> Run:
        """Return a copy of the node's run, to show, fork or save. Changes to it are not stored."""
        with self._database.reading() as db:
            return _load_run(db, self._get_node(db, node), load_options)

    def app_data(self, node: Node | str) -> Any:
        """Return the `app_data` with which this node's turn was started."""
        with self._database.reading() as db:
            return recipe_of(db, self._get_node(db, node)).get("remember")

    def __repr__(self) -> str:
        return repr(session_tree(self.nodes))

    def _repr_html_(self) -> str:
        return session_tree(self.nodes)._repr_html_()

    def _get_node(self, db: Connection, node: Node | str) -> Node:
        """Read the node as it is now, and check that it belongs to this session."""
        stored = get_node(db, node.id if isinstance(node, Node) else node)
        if stored.session_id != self.id:
            raise NotFound(Phrase("The node {id} is in another session.", id=stored.id))
        return stored


def _check_arguments(message: object, max_turns: int | None, options: Json) -> None:
    if "history" in options:
        raise TypeError(
            Phrase("In a session, the history is the chain of ancestors. Pass `parent` instead.")
        )
    if not (isinstance(message, str) and message.strip()):
        raise ValueError(Phrase("The message must be text, and it must not be empty."))
    if max_turns is not None and max_turns < 0:
        raise ValueError(Phrase("max_turns must be 0 or more, not {value}.", value=max_turns))


def _load_run(db: Connection, node: Node, load_options: Json) -> Run:
    if node.role != "assistant" or not node.parent_id:
        raise Conflict(Phrase("That is a user's node. Only an assistant's node has a run."))
    question = get_node(db, node.parent_id)
    return Run.load(read_run(db, node, question), **load_options)


def _running_columns(owner: str) -> Json:
    return {"status": "running", "stop_reason": None, "owner": owner, **renewal()}


def _saved_header(run: Run) -> Json:
    """Return a new run as JSON, without the task and the earlier turns, which are in the tree."""
    saved = run.to_saved()
    options = {name: value for name, value in saved.options.items() if name != "history"}
    return replace(saved, task="", options=options).to_json()


def _inherited_state(db: Connection, node: Node | None) -> Json:
    """Return the tools' state as the nearest assistant's node, at or above this node, left it.

    So a refund is remembered on its own branch, and on no other.
    """
    while node and node.role != "assistant":
        node = get_node(db, node.parent_id) if node.parent_id else None
    if node is None:
        return {}
    return dict(db.scalar(select(nodes.c.state).where(nodes.c.id == node.id)) or {})
