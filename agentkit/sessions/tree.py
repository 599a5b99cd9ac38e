"""A conversation's tree. A node points only to its parent, so a branch copies nothing."""

import re
import time
from dataclasses import dataclass, fields
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, insert, select, update

from agentkit.core import Message, Phrase
from agentkit.sessions.errors import NotFound
from agentkit.sessions.tables import nodes, sessions


@dataclass(frozen=True)
class Node:
    """One message. An assistant's node also has a run behind it."""

    id: str
    session_id: str
    parent_id: str | None
    number: int  # 1, 2, 3... in the order of creation
    depth: int
    role: str  # "user" or "assistant"
    content: str | None  # None until the assistant has answered
    status: str  # as for a run: "running", "waiting", "done" or "failed"
    stop_reason: str | None
    created_at: float


_COLUMNS = [nodes.c[field.name] for field in fields(Node)]


def chain(db: Connection, node_id: str) -> list[Node]:
    """Return the nodes on the path from the root down to this node."""
    links = select(*_COLUMNS).where(nodes.c.id == node_id).cte(recursive=True)
    links = links.union_all(select(*_COLUMNS).where(nodes.c.id == links.c.parent_id))
    return [Node(*row) for row in db.execute(select(links).order_by(links.c.depth))]


def as_messages(ancestors: list[Node]) -> list[Message]:
    """Return the questions and answers in these nodes. A turn remembers nothing else."""
    return [{"role": node.role, "content": node.content} for node in ancestors if node.content]


def add_node(db: Connection, session_id: str, parent: Node | None, **values: Any) -> Node:
    query = insert(nodes).values(
        id=uuid4().hex,
        session_id=session_id,
        parent_id=parent.id if parent else None,
        number=increase_counter(db, session_id, "node_count", 1),
        depth=parent.depth + 1 if parent else 0,
        created_at=time.time(),
        **values,
    )
    return Node(*db.execute(query.returning(*_COLUMNS)).one())


def find_nodes(db: Connection, *conditions: Any) -> list[Node]:
    query = select(*_COLUMNS).where(*conditions).order_by(nodes.c.number)
    return [Node(*row) for row in db.execute(query)]


def get_node(db: Connection, id: str) -> Node:
    if _is_an_id(id) and (found := find_nodes(db, nodes.c.id == id)):
        return found[0]
    raise NotFound(Phrase("There is no node {id}.", id=repr(id)[:60]))


def get_session(db: Connection, id: str) -> Row[Any]:
    query = select(sessions).where(sessions.c.id == id)
    if _is_an_id(id) and (row := db.execute(query).first()):
        return row
    raise NotFound(Phrase("There is no session {id}.", id=repr(id)[:60]))


def increase_counter(db: Connection, session_id: str, counter: str, by: int) -> int:
    """Add to one of the session's counters, and return its new value. This locks the session."""
    query = update(sessions).where(sessions.c.id == session_id)
    query = query.values({counter: sessions.c[counter] + by})
    count = db.scalar(query.returning(sessions.c[counter]))
    if count is None:
        raise NotFound(Phrase("The session {id} has been deleted.", id=session_id))
    return int(count)


def lock_session(db: Connection, session_id: str) -> None:
    """Make the session's other writers wait until this transaction ends."""
    increase_counter(db, session_id, "event_count", 0)


def _is_an_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))
