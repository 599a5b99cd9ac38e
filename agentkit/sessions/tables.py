"""The tables. A change to them needs a new file in migrations/versions."""

import json
from typing import Any

from sqlalchemy import Column, Double, ForeignKey, Integer, MetaData, String, Table, Text
from sqlalchemy.types import TypeDecorator


class AsciiJson(TypeDecorator[Any]):
    """Any text at all: PostgreSQL refuses a NUL, and both databases half of a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Any) -> str:
        return json.dumps(value)

    def process_result_value(self, value: Any, dialect: Any) -> Any:
        return None if value is None else json.loads(value)


def _foreign_key_to(table: str, **options: Any) -> Column[str]:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(f"{table.removesuffix('s')}_id", String(32), key, nullable=False, **options)


metadata = MetaData()

# Times are seconds since 1970, since SQLite would drop a time zone.
sessions = Table(
    "sessions",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("title", AsciiJson),
    Column("created_at", Double, index=True),
    Column("node_count", Integer),
    Column("event_count", Integer),
)
nodes = Table(
    "nodes",
    metadata,
    Column("id", String(32), primary_key=True),
    _foreign_key_to("sessions", index=True),
    Column("parent_id", String(32), index=True),  # no cascade: one 1,000 deep overflows SQLite
    Column("number", Integer),  # in the order made
    Column("depth", Integer),
    Column("role", String(16)),
    Column("content", AsciiJson),
    Column("status", String(16), index=True),
    Column("stop_reason", AsciiJson),
    Column("created_at", Double),
    Column("recipe", AsciiJson),  # a saved run's head, without the earlier turns
    Column("state", AsciiJson),  # the tools' state, as the turn left it
    Column("owner", String(32)),  # the turn that may write to it...
    Column("lease_ends", Double),  # ...for as long as its process shows signs of life
)
# An assistant node's log, from which its run is rebuilt and its tool calls are audited.
entries = Table(
    "entries",
    metadata,
    _foreign_key_to("nodes", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("at", Double),
    Column("entry", AsciiJson),
    Column("reply", AsciiJson),  # with the first entry that names it
)
# The messages and settings of requests, each stored once for the whole session.
parts = Table(
    "parts",
    metadata,
    _foreign_key_to("sessions", primary_key=True),
    Column("key", String(32), primary_key=True),
    Column("value", AsciiJson),
)
# What listeners are sent, numbered through the session.
events = Table(
    "events",
    metadata,
    _foreign_key_to("sessions", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("node_id", String(32), index=True),
    Column("event", AsciiJson),
)
tools = Table(
    "tools",
    metadata,
    Column("name", String(128), primary_key=True),
    Column("definition", AsciiJson),  # null: one of the operator's that has been removed
)
# What `remember` keeps. It belongs to a user, and outlasts any session.
memories = Table(
    "memories",
    metadata,
    Column("user", String(100), primary_key=True),
    Column("id", String(16), primary_key=True),  # from the text, so that a fact is kept once
    Column("text", AsciiJson),
    Column("created_at", Double),
)
