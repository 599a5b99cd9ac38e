"""A run's log as rows: written a few entries at a time, and read back as a saved run."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, insert, select

from agentkit.core import Event, Json
from agentkit.host.keys import hide_keys
from agentkit.sessions import feed
from agentkit.sessions.tables import entries, nodes, parts
from agentkit.sessions.tree import Node, as_messages, chain
from agentkit.storage.replies import LogPacker
from agentkit.storage.saved_run import SavedRun


class LogWriter:
    def __init__(self, node: Node, stored: Sequence[Event]) -> None:
        self._node, self._packer = node, LogPacker()
        for entry in stored:  # so that the replies go on being numbered as they were
            self._packer.pack_entry(entry)
        self.count, self._keys_seen = len(stored), set[str]()

    def write(self, db: Connection, log: Sequence[Event]) -> None:
        """Add whatever is new in the log."""
        new, rows = log[self.count :], []
        for position, entry in enumerate(new, self.count):
            replies_before = len(self._packer.replies)
            item = self._packer.pack_entry(entry)
            is_new = len(self._packer.replies) > replies_before
            row = {"node_id": self._node.id, "position": position, "at": time.time(), "entry": item}
            rows.append(
                row | {"reply": hide_keys(self._packer.replies[item["reply"]]) if is_new else None}
            )
        if rows:
            db.execute(insert(entries), rows)
        self._write_parts(db)
        feed.publish(db, self._node, [entry.to_dict() for entry in new if entry.seq])
        self.count += len(new)

    def _write_parts(self, db: Connection) -> None:
        known, session = self._packer.messages | self._packer.settings, self._node.session_id
        if known.keys() <= self._keys_seen:
            return
        self._keys_seen = set(db.scalars(select(parts.c.key).where(parts.c.session_id == session)))
        if new := known.keys() - self._keys_seen:
            rows = [
                {"session_id": session, "key": key, "value": hide_keys(known[key])} for key in new
            ]
            db.execute(insert(parts), rows)
            self._keys_seen |= new


def recipe_of(db: Connection, node: Node) -> Json:
    return dict(db.scalar(select(nodes.c.recipe).where(nodes.c.id == node.id)) or {})


def history_for(db: Connection, question: Node, max_turns: int | None) -> Json:
    """The option that gives a pattern its memory. A pattern with no earlier turns gets none."""
    messages = as_messages(chain(db, question.id)[:-1])
    asked = [place for place, message in enumerate(messages) if message["role"] == "user"]
    if max_turns is not None and len(asked) > max_turns:
        messages = messages[asked[-max_turns] :] if max_turns else []
    return {"history": messages} if messages else {}


def read_run(db: Connection, node: Node, question: Node) -> SavedRun:
    recipe, rows = recipe_of(db, node), entry_rows(db, node)
    stored = db.execute(
        select(parts.c.key, parts.c.value).where(parts.c.session_id == node.session_id)
    )
    values = {row.key: row.value for row in stored}
    data = recipe["head"] | {
        "task": question.content,
        "options": recipe["head"]["options"] | history_for(db, question, recipe["max_turns"]),
        "log": [row["entry"] for row in rows],
        "replies": {row["entry"]["reply"]: row["reply"] for row in rows if row["reply"]},
        "messages": {key: value for key, value in values.items() if "after" in value},
        "settings": {key: value for key, value in values.items() if "after" not in value},
    }
    return SavedRun.from_json(data, f"The run of node {node.id}")


def entry_rows(db: Connection, node: Node) -> list[Json]:
    query = select(entries).where(entries.c.node_id == node.id).order_by(entries.c.position)
    return [dict(row) for row in db.execute(query).mappings()]
