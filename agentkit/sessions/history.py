"""What a session holds so far. Nothing here adds to it."""

from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from agentkit.core import Json, Message
from agentkit.run import Run
from agentkit.sessions import feed, run_logs, tree
from agentkit.sessions.audit import audit
from agentkit.sessions.errors import Conflict, NotFound
from agentkit.sessions.tables import events, nodes
from agentkit.sessions.tree import Node
from agentkit.views.session_tree import session_tree

if TYPE_CHECKING:
    from agentkit.sessions.store import Store


class History:
    def __init__(self, store: "Store", row: Any) -> None:
        self.store, self._database = store, store.database
        self.id, self.title, self.created_at = row.id, row.title, row.created_at
        self.node_count, self.event_count = row.node_count, row.event_count  # when it was read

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

    def __repr__(self) -> str:
        return repr(session_tree(self.nodes))

    def _repr_html_(self) -> str:
        return session_tree(self.nodes)._repr_html_()

    def _node(self, db: Connection, node: Node | str) -> Node:
        found = tree.get_node(db, node.id if isinstance(node, Node) else node)
        if found.session_id != self.id:
            raise NotFound(f"The node {found.id} is in another session.")
        return found

    def _load(self, db: Connection, node: Node, given: Json) -> Run:
        if node.role != "assistant" or not node.parent_id:
            raise Conflict("That is a user's node. Only an assistant's has a run.")
        return Run.load(run_logs.read_run(db, node, tree.get_node(db, node.parent_id)), **given)
