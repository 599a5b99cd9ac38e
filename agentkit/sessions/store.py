"""The sessions in one database."""

import time
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from sqlalchemy import insert, select

from agentkit.host.keys import hide_keys
from agentkit.sessions import leases, tree
from agentkit.sessions.database import Database
from agentkit.sessions.memory import Memory
from agentkit.sessions.session import Session
from agentkit.sessions.tables import sessions
from agentkit.sessions.tree import Node


class Store:
    """`url` is a SQLite file or a PostgreSQL address; by default AGENTKIT_DATABASE_URL."""

    def __init__(self, url: str | Path | None = None) -> None:
        self.database = Database(url)
        self.leases = leases.Leases(self.database)
        self.on_change: Callable[[str], None] = lambda session_id: None

    def create(self, title: str = "") -> Session:
        row = {"id": uuid4().hex, "title": hide_keys(title), "created_at": time.time()}
        with self.database.writing() as db:
            db.execute(insert(sessions).values(node_count=0, event_count=0, **row))
        return self.get(str(row["id"]))

    def get(self, id: str) -> Session:
        with self.database.reading() as db:
            return Session(self, tree.get_session(db, id))

    def latest(self, limit: int = 50, offset: int = 0) -> list[Session]:
        query = select(sessions).order_by(sessions.c.created_at.desc(), sessions.c.id)
        with self.database.reading() as db:
            return [Session(self, row) for row in db.execute(query.limit(limit).offset(offset))]

    def node(self, id: str) -> Node:
        self.fail_abandoned()
        with self.database.reading() as db:
            return tree.get_node(db, id)

    def memory(self, user: str) -> Memory:
        return Memory(self.database, user)

    def fail_abandoned(self) -> None:
        for node in leases.fail_abandoned(self.database):
            self.on_change(node.session_id)

    def close(self) -> None:
        self.database.close()
