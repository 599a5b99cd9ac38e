"""A session's events. They are numbered without gaps, so a listener can continue from any one."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, insert, select

from agentkit.core import Json
from agentkit.sessions.tables import events
from agentkit.sessions.tree import Node, increase_counter

# The type that a listener sees for each kind of event. All other kinds have the type "status".
TYPES = {
    "thought": "thinking",
    "text": "text",
    "draft": "text",
    "answer": "text",
    "action": "tool_call",
    "observation": "tool_result",
    "error": "error",
}


def publish(db: Connection, node: Node, new_events: Sequence[Json]) -> None:
    """Store events. Numbering them locks the session, so they are committed in order."""
    if not new_events:
        return
    last_number = increase_counter(db, node.session_id, "event_count", len(new_events))
    rows = [
        {"session_id": node.session_id, "node_id": node.id, "number": number, "event": event}
        for number, event in enumerate(new_events, last_number - len(new_events) + 1)
    ]
    db.execute(insert(events), rows)


def publish_status(db: Connection, node: Node, status: str, stop_reason: str | None = None) -> None:
    publish(db, node, [{"kind": "status", "status": status, "stop_reason": stop_reason}])


def find_events(db: Connection, *conditions: Any, limit: int | None = None) -> list[Json]:
    rows = db.execute(select(events).where(*conditions).order_by(events.c.number).limit(limit))
    return [
        {
            **row.event,
            "type": TYPES.get(row.event["kind"], "status"),
            "event_id": row.number,
            "session_id": row.session_id,
            "node_id": row.node_id,
        }
        for row in rows
    ]
