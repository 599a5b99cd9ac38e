"""A session's events, numbered without a gap, so that a listener can go on from any of them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, insert, select

from agentkit.core import Json
from agentkit.sessions.tables import events
from agentkit.sessions.tree import Node, increase_counter

# Any other kind, such as a plan or an approval, has the type "status".
TYPES = {
    "thought": "thinking",
    "text": "text",
    "draft": "text",
    "answer": "text",
    "action": "tool_call",
    "observation": "tool_result",
    "error": "error",
}


def publish(db: Connection, node: Node, new: Sequence[Json]) -> None:
    """The numbers are taken under the session's lock, so they are committed in order."""
    if not new:
        return
    first = increase_counter(db, node.session_id, "event_count", len(new)) - len(new) + 1
    place = {"session_id": node.session_id, "node_id": node.id}
    rows = [{**place, "number": number, "event": each} for number, each in enumerate(new, first)]
    db.execute(insert(events), rows)


def read(db: Connection, *conditions: Any, limit: int | None = None) -> list[Json]:
    rows = db.execute(select(events).where(*conditions).order_by(events.c.number).limit(limit))
    return [
        row.event
        | {"type": TYPES.get(row.event["kind"], "status"), "event_id": row.number}
        | {"session_id": row.session_id, "node_id": row.node_id}
        for row in rows
    ]


def status_event(status: str, stop_reason: str | None = None) -> Json:
    return {"kind": "status", "status": status, "stop_reason": stop_reason}
