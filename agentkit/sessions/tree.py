"""The tree. A node knows only its parent, so a branch copies nothing."""

import re
import time
from dataclasses import dataclass, fields
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, insert, select, update

from agentkit.core import Message
from agentkit.sessions.errors import NotFound
from agentkit.sessions.tables import nodes, sessions


@dataclass(frozen=True)
class Node:
    """One message. An assistant's node also has a run behind it."""

    id: str
    session_id: str
    parent_id: str | None
    number: int  # 1, 2, 3... in the order made
    depth: int
    role: str  # "user" or "assistant"
    content: str | None  # None until the assistant has answered
    status: str  # as for a run: "running", "waiting", "done" or "failed"
    stop_reason: str | None
    created_at: float


_COLUMNS = [nodes.c[field.name] for field in fields(Node)]


def chain(db: Connection, node_id: str) -> list[Node]:
    """From the root down to this node."""
    links = select(*_COLUMNS).where(nodes.c.id == node_id).cte(recursive=True)
    links = links.union_all(select(*_COLUMNS).where(nodes.c.id == links.c.parent_id))
    return [Node(*row) for row in db.execute(select(links).order_by(links.c.depth))]


def as_messages(ancestors: list[Node]) -> list[Message]:
    """This is all the memory that there is: what was asked, and what was answered."""
    return [{"role": node.role, "content": node.content} for node in ancestors if node.content]


def add_node(db: Connection, session_id: str, parent: Node | None, **values: Any) -> Node:
    number = increase_counter(db, session_id, "node_count", 1)
    values |= {"id": uuid4().hex, "session_id": session_id, "number": number}
    values |= {"parent_id": parent and parent.id, "depth": parent.depth + 1 if parent else 0}
    return Node(
        *db.execute(
            insert(nodes).values(created_at=time.time(), **values).returning(*_COLUMNS)
        ).one()
    )


def find_nodes(db: Connection, *conditions: Any) -> list[Node]:
    query = select(*_COLUMNS).where(*conditions).order_by(nodes.c.number)
    return [Node(*row) for row in db.execute(query)]


def get_node(db: Connection, id: str) -> Node:
    if not (found := _is_an_id(id) and find_nodes(db, nodes.c.id == id)):
        raise NotFound(f"There is no node {id!r:.60}.")
    return found[0]


def get_session(db: Connection, id: str) -> Row[Any]:
    if not (
        row := _is_an_id(id) and db.execute(select(sessions).where(sessions.c.id == id)).first()
    ):
        raise NotFound(f"There is no session {id!r:.60}.")
    return row


def increase_counter(db: Connection, session_id: str, counter: str, by: int) -> int:
    """It also locks the session until the transaction ends, so its writers take turns."""
    query = update(sessions).where(sessions.c.id == session_id)
    query = query.values({counter: sessions.c[counter] + by})
    if (count := db.scalar(query.returning(sessions.c[counter]))) is None:
        raise NotFound(f"The session {session_id} has been deleted.")
    return int(count)


def lock_session(db: Connection, session_id: str) -> None:
    increase_counter(db, session_id, "event_count", 0)


def _is_an_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))
