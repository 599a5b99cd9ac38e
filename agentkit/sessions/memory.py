"""Long-term memory: facts about one user, which outlast every session."""

import time
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update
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
        self._is_this_user = memories.c.user == user

    def tools(self) -> list[Tool]:
        """`remember` and `recall`, for this user alone."""
        return memory_tools(self)

    def facts(self) -> list[Fact]:
        query = (
            select(memories)
            .where(self._is_this_user)
            .order_by(memories.c.created_at, memories.c.id)
        )
        with self._database.reading() as db:
            return [Fact(row.id, row.text, row.created_at) for row in db.execute(query)]

    def texts(self) -> list[str]:
        return [fact.text for fact in self.facts()]

    def add(self, text: str) -> None:
        """Store a fact. One that is there already becomes the newest, since it holds again."""
        text = " ".join(hide_keys(text).split())
        if not 0 < len(text) <= MAX_FACT_CHARS:
            raise ValueError(f"A fact is 1 to {MAX_FACT_CHARS} characters.")
        id = digest(text)[:8]
        with self._database.writing() as db:
            times = {
                row.id: row.created_at
                for row in db.execute(select(memories).where(self._is_this_user))
            }
            # Two facts must never share a time, although a clock can be coarse or be set back.
            now = max(time.time(), max(times.values(), default=0) + 0.001)
            if id in times:
                db.execute(
                    update(memories)
                    .where(self._is_this_user, memories.c.id == id)
                    .values(created_at=now)
                )
                return
            if len(times) >= MAX_FACTS:
                raise ValueError(
                    f"The memory is full, at {MAX_FACTS} facts. The user may delete some."
                )
            with suppress(IntegrityError):  # another worker has just added it
                db.execute(
                    insert(memories).values(user=self.user, id=id, text=text, created_at=now)
                )

    def forget(self, id: str) -> None:
        """The saved runs and sessions in which it was said still hold it."""
        if id not in [fact.id for fact in self.facts()]:
            raise NotFound(f"{self.user} has no memory with the id {id!r:.40}.")
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._is_this_user, memories.c.id == id))

    def forget_all(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._is_this_user))
