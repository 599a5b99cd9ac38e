"""The database's tables. A change to them needs a new file in migrations/versions."""

import json
from typing import Any

from sqlalchemy import Column, Double, ForeignKey, Integer, MetaData, String, Table, Text
from sqlalchemy.types import TypeDecorator


class AsciiJson(TypeDecorator[Any]):
    """A column that stores any value as ASCII JSON.

    Plain text would not do: PostgreSQL refuses a NUL, and both databases refuse a lone surrogate.
    """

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
    # This is not a foreign key, because SQLite cannot cascade a deletion 1,000 nodes deep.
    Column("parent_id", String(32), index=True),
    Column("number", Integer),  # in the order of creation
    Column("depth", Integer),
    Column("role", String(16)),
    Column("content", AsciiJson),
    Column("status", String(16), index=True),
    Column("stop_reason", AsciiJson),
    Column("created_at", Double),
    Column("recipe", AsciiJson),  # a saved run's header, without the earlier turns
    Column("state", AsciiJson),  # the tools' state, as the turn left it
    Column("owner", String(32)),  # the turn that holds the lease, and so may write
    Column("lease_ends", Double),  # when the lease expires, unless it is renewed
)
# An assistant node's log, from which its run is rebuilt and its tool calls are audited.
entries = Table(
    "entries",
    metadata,
    _foreign_key_to("nodes", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("at", Double),
    Column("entry", AsciiJson),
    Column("reply", AsciiJson),  # stored only with the first entry that comes from it
)
# The messages and settings of requests, each stored once for the whole session.
parts = Table(
    "parts",
    metadata,
    _foreign_key_to("sessions", primary_key=True),
    Column("key", String(32), primary_key=True),
    Column("value", AsciiJson),
)
# The events that listeners receive, numbered through the whole session.
events = Table(
    "events",
    metadata,
    _foreign_key_to("sessions", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("node_id", String(32), index=True),
    Column("event", AsciiJson),
)
# The tools that callers of the service have added or removed.
tools = Table(
    "tools",
    metadata,
    Column("name", String(128), primary_key=True),
    Column("definition", AsciiJson),  # null marks an operator's tool that has been removed
)
# The facts that the tool `remember` stores. They belong to a user, and outlast every session.
memories = Table(
    "memories",
    metadata,
    Column("user", String(100), primary_key=True),
    Column("id", String(16), primary_key=True),  # a hash of the text, so a fact is stored once
    Column("text", AsciiJson),
    Column("created_at", Double),
)
