"""Long-term memory: facts about one user, which outlast every session."""

import time
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from agentkit.core import Tool
from agentkit.host.keys import hide_keys
from agentkit.sessions.database import Database
from agentkit.sessions.errors import NotFound
from agentkit.sessions.tables import memories
from agentkit.storage.replies import digest
from agentkit.tools.builtin.memory import memory_tools

MAX_FACTS, MAX_FACT_CHARS, MAX_USER_CHARS = 200, 500, 100


class Fact(NamedTuple):
    id: str
    text: str
    created_at: float


class Memory:
    def __init__(self, database: Database, user: str) -> None:
        if not (user.strip() and user.isprintable() and len(user) <= MAX_USER_CHARS):
            raise ValueError(f"A user's name is 1 to {MAX_USER_CHARS} printable characters.")
        self._database, self.user = database, user
        self._theirs = memories.c.user == user

    def tools(self) -> list[Tool]:
        """`remember` and `recall`, for this user alone."""
        return memory_tools(self)

    def facts(self) -> list[Fact]:
        query = select(memories).where(self._theirs).order_by(memories.c.created_at, memories.c.id)
        with self._database.reading() as db:
            return [Fact(row.id, row.text, row.created_at) for row in db.execute(query)]

    def texts(self) -> list[str]:
        return [fact.text for fact in self.facts()]

    def add(self, text: str) -> None:
        """A fact that is there already stays as it is."""
        text = " ".join(hide_keys(text).split())
        if not 0 < len(text) <= MAX_FACT_CHARS:
            raise ValueError(f"A fact is 1 to {MAX_FACT_CHARS} characters.")
        row = {"user": self.user, "id": digest(text)[:8], "text": text, "created_at": time.time()}
        with self._database.writing() as db:
            ids = set(db.scalars(select(memories.c.id).where(self._theirs)))
            if row["id"] in ids:
                return
            if len(ids) >= MAX_FACTS:
                raise ValueError(
                    f"The memory is full, at {MAX_FACTS} facts. The user may delete some."
                )
            with suppress(IntegrityError):  # another worker has just added it
                db.execute(insert(memories).values(row))

    def forget(self, id: str) -> None:
        """The saved runs and sessions in which it was said still hold it."""
        if id not in [fact.id for fact in self.facts()]:
            raise NotFound(f"{self.user} has no memory with the id {id!r:.40}.")
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._theirs, memories.c.id == id))

    def forget_all(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._theirs))
