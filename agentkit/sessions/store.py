"""The store, which creates and finds the sessions and the memories in one database."""

import time
from pathlib import Path
from uuid import uuid4

from sqlalchemy import insert, select

from agentkit.host.keys import hide_keys
from agentkit.sessions.database import Database
from agentkit.sessions.leases import Leases, fail_abandoned
from agentkit.sessions.memory import Memory
from agentkit.sessions.session import Session
from agentkit.sessions.tables import sessions
from agentkit.sessions.tree import Node, get_node, get_session


class Store:
    """A database of sessions.

    `url` is a SQLite file or a PostgreSQL address. The default is AGENTKIT_DATABASE_URL, or else
    sessions.db in the data folder.
    """

    def __init__(self, url: str | Path | None = None) -> None:
        self.database = Database(url)
        self._leases = Leases(self.database)

    def create(self, title: str = "") -> Session:
        id = uuid4().hex
        row = {"id": id, "title": hide_keys(title), "created_at": time.time()}
        with self.database.writing() as db:
            db.execute(insert(sessions).values(node_count=0, event_count=0, **row))
        return self.get(id)

    def get(self, id: str) -> Session:
        with self.database.reading() as db:
            return Session(self.database, self._leases, get_session(db, id))

    def latest(self, limit: int = 50, offset: int = 0) -> list[Session]:
        """Return sessions, with the newest first."""
        query = select(sessions).order_by(sessions.c.created_at.desc(), sessions.c.id)
        with self.database.reading() as db:
            rows = db.execute(query.limit(limit).offset(offset))
            return [Session(self.database, self._leases, row) for row in rows]

    def node(self, id: str) -> Node:
        fail_abandoned(self.database)
        with self.database.reading() as db:
            return get_node(db, id)

    def memory(self, user: str) -> Memory:
        return Memory(self.database, user)

    def close(self) -> None:
        self.database.close()
