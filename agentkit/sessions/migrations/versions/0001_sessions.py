"""The first tables. Users' databases have been through this file, so it never changes."""

from typing import Any

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, String, Text

revision = "0001"
down_revision = None


def _part_of(name: str, **options: Any) -> Column[str]:
    key = ForeignKey(f"{name}s.id", ondelete="CASCADE")
    return Column(f"{name}_id", String(32), key, nullable=False, **options)


def _all(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "sessions",
        Column("id", String(32), primary_key=True),
        Column("title", Text),
        Column("created_at", Double, index=True),
        *_all(Integer, "node_count event_count"),
    )
    op.create_table(
        "nodes",
        Column("id", String(32), primary_key=True),
        _part_of("session", index=True),
        Column("parent_id", String(32), index=True),
        Column("role", String(16)),
        Column("status", String(16), index=True),
        Column("owner", String(32)),
        *_all(Integer, "number depth"),
        *_all(Text, "content stop_reason recipe state"),
        *_all(Double, "created_at lease_ends"),
    )
    op.create_table(
        "entries",
        _part_of("node", primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("at", Double),
        *_all(Text, "entry reply"),
    )
    op.create_table(
        "parts",
        _part_of("session", primary_key=True),
        Column("key", String(32), primary_key=True),
        Column("value", Text),
    )
    op.create_table(
        "events",
        _part_of("session", primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("node_id", String(32), index=True),
        Column("event", Text),
    )
    op.create_table(
        "tools", Column("name", String(128), primary_key=True), Column("definition", Text)
    )
