"""Long-term memory: facts about one user, which outlast every session."""

import time
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from agentkit.core import Phrase, Tool
from agentkit.host.keys import hide_keys
from agentkit.sessions.database import Database
from agentkit.sessions.errors import NotFound
from agentkit.sessions.tables import memories
from agentkit.storage.replies import digest
from agentkit.tools.builtin.memory import memory_tools

MAX_FACTS = 200
MAX_FACT_CHARS = 500
MAX_USER_CHARS = 100


class Fact(NamedTuple):
    id: str
    text: str
    created_at: float


class Memory:
    def __init__(self, database: Database, user: str) -> None:
        if not (user.strip() and user.isprintable() and len(user) <= MAX_USER_CHARS):
            raise ValueError(
                Phrase(
                    "A user's name must have 1 to {limit} printable characters.",
                    limit=MAX_USER_CHARS,
                )
            )
        self._database = database
        self.user = user
        self._is_this_user = memories.c.user == user

    def tools(self) -> list[Tool]:
        """Return the tools `remember` and `recall`, which see only this user's facts."""
        return memory_tools(self)

    def facts(self) -> list[Fact]:
        """Return the facts, from the oldest to the newest."""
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
        """Store a fact. If it is already stored, it becomes the newest, since it is true again."""
        text = " ".join(hide_keys(text).split())
        if not 0 < len(text) <= MAX_FACT_CHARS:
            raise ValueError(Phrase("A fact is 1 to {limit} characters.", limit=MAX_FACT_CHARS))
        id = digest(text)[:8]
        with self._database.writing() as db:
            rows = db.execute(select(memories).where(self._is_this_user))
            times = {row.id: row.created_at for row in rows}
            # Two facts must never share a time, although a clock can be coarse or be set back.
            now = max(time.time(), max(times.values(), default=0) + 0.001)
            if id in times:
                query = update(memories).where(self._is_this_user, memories.c.id == id)
                db.execute(query.values(created_at=now))
                return
            if len(times) >= MAX_FACTS:
                raise ValueError(
                    Phrase(
                        "The memory is full, at {limit} facts. The user may delete some.",
                        limit=MAX_FACTS,
                    )
                )
            with suppress(IntegrityError):  # another worker has just added the same fact
                db.execute(
                    insert(memories).values(user=self.user, id=id, text=text, created_at=now)
                )

    def forget(self, id: str) -> None:
        """Delete a fact. The saved runs and sessions in which the user said it still contain it."""
        if id not in [fact.id for fact in self.facts()]:
            raise NotFound(
                Phrase("{user} has no memory with the id {id}.", user=self.user, id=repr(id)[:40])
            )
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._is_this_user, memories.c.id == id))

    def forget_all(self) -> None:
        with self._database.writing() as db:
            db.execute(delete(memories).where(self._is_this_user))
