"""A table for long-term memory. Users' databases go through this file, so it never changes."""

from alembic import op
from sqlalchemy import Column, Double, String, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "memories",
        Column("user", String(100), primary_key=True),
        Column("id", String(16), primary_key=True),
        Column("text", Text),
        Column("created_at", Double),
    )
