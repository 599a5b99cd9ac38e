"""A run's log as database rows: written a few entries at a time, and read back as a saved run."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, insert, select

from agentkit.core import Event, Json, Phrase
from agentkit.host.keys import hide_keys
from agentkit.sessions.feed import publish
from agentkit.sessions.tables import entries, nodes, parts
from agentkit.sessions.tree import Node, as_messages, chain
from agentkit.storage.replies import LogPacker
from agentkit.storage.saved_run import SavedRun


class LogWriter:
    """Writes one node's log. `stored` holds the entries that the database already has."""

    def __init__(self, node: Node, stored: Sequence[Event]) -> None:
        self._node = node
        self._packer = LogPacker()
        for entry in stored:  # so that new replies are numbered after the stored ones
            self._packer.pack_entry(entry)
        self.stored_count = len(stored)
        self._stored_keys: set[str] = set()

    def write(self, db: Connection, log: Sequence[Event]) -> None:
        """Store the log's new entries, and publish those that are events."""
        new_entries = log[self.stored_count :]
        rows = [
            self._as_row(entry, position)
            for position, entry in enumerate(new_entries, self.stored_count)
        ]
        if rows:
            db.execute(insert(entries), rows)
        self._write_parts(db)
        publish(db, self._node, [entry.to_dict() for entry in new_entries if entry.seq])
        self.stored_count += len(new_entries)

    def _as_row(self, entry: Event, position: int) -> Json:
        reply_count = len(self._packer.replies)
        packed = self._packer.pack_entry(entry)
        reply = None
        if len(self._packer.replies) > reply_count:  # this is the first entry from its reply
            reply = hide_keys(self._packer.replies[packed["reply"]])
        return {
            "node_id": self._node.id,
            "position": position,
            "at": time.time(),
            "entry": packed,
            "reply": reply,
        }

    def _write_parts(self, db: Connection) -> None:
        """Store the requests' messages and settings that the session does not have yet."""
        needed = self._packer.messages | self._packer.settings
        if needed.keys() <= self._stored_keys:
            return
        session_id = self._node.session_id
        query = select(parts.c.key).where(parts.c.session_id == session_id)
        self._stored_keys = set(db.scalars(query))
        if new_keys := needed.keys() - self._stored_keys:
            rows = [
                {"session_id": session_id, "key": key, "value": hide_keys(needed[key])}
                for key in new_keys
            ]
            db.execute(insert(parts), rows)
            self._stored_keys |= new_keys


def recipe_of(db: Connection, node: Node) -> Json:
    return dict(db.scalar(select(nodes.c.recipe).where(nodes.c.id == node.id)) or {})


def history_option(db: Connection, question: Node, max_turns: int | None) -> Json:
    """Return the `history` option for a pattern, or no option if there are no earlier turns."""
    if max_turns == 0:
        return {}
    messages = as_messages(chain(db, question.id)[:-1])
    turn_starts = [index for index, message in enumerate(messages) if message["role"] == "user"]
    if max_turns is not None and len(turn_starts) > max_turns:
        messages = messages[turn_starts[-max_turns] :]
    return {"history": messages} if messages else {}


def read_run(db: Connection, node: Node, question: Node) -> SavedRun:
    recipe = recipe_of(db, node)
    rows = entry_rows(db, node)
    query = select(parts.c.key, parts.c.value).where(parts.c.session_id == node.session_id)
    values = {row.key: row.value for row in db.execute(query)}
    data = recipe["head"] | {
        "task": question.content,
        "options": recipe["head"]["options"] | history_option(db, question, recipe["max_turns"]),
        "log": [row["entry"] for row in rows],
        "replies": {row["entry"]["reply"]: row["reply"] for row in rows if row["reply"]},
        # A stored message names the message that it comes after, and settings do not.
        "messages": {key: value for key, value in values.items() if "after" in value},
        "settings": {key: value for key, value in values.items() if "after" not in value},
    }
    return SavedRun.from_json(data, Phrase("The run of node {id}", id=node.id))


def entry_rows(db: Connection, node: Node) -> list[Json]:
    query = select(entries).where(entries.c.node_id == node.id).order_by(entries.c.position)
    return [dict(row) for row in db.execute(query).mappings()]
