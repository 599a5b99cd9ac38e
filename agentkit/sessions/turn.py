"""A turn: the run behind an assistant's node, stored entry by entry as it goes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import update

from agentkit.core import Event, Json
from agentkit.run import Run
from agentkit.sessions import feed
from agentkit.sessions.database import Database
from agentkit.sessions.errors import Conflict, NotFound, StoreError
from agentkit.sessions.leases import Leases
from agentkit.sessions.run_logs import LogWriter
from agentkit.sessions.tables import nodes
from agentkit.sessions.tree import Node, get_node, lock_session


class Lease(NamedTuple):
    """The right to write to a node."""

    database: Database
    leases: Leases
    on_change: Callable[[str], None]
    owner: str


class Turn:
    """Iterate over it to step. Each event is in the database before you get it."""

    def __init__(self, node: Node, run: Run, lease: Lease | None = None) -> None:
        self.node, self.run, self._lease = node, run, lease  # with no hold, it is over
        if lease:
            self._writer = LogWriter(node, run.log.entries)
            lease.leases.lease(lease.owner, self)
            run.log.save = self._store  # which the log calls before any tool starts
            run.log.has_copies = False  # the lease already allows only one
            run.resume()

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        if not self._lease:
            raise StopIteration
        try:
            event = next(self.run, None)
        except BaseException:
            with suppress(Conflict, NotFound, StoreError):
                self.close()
            raise
        if event is None or self.run.status in ("done", "failed"):
            self.close()
        else:
            self._store()
        if event is None:
            raise StopIteration
        return event

    def finish(self) -> Node:
        """Go on to the end, or to the next question for a person."""
        for _ in self:
            pass
        return self.node

    def close(self) -> None:
        """Let go of the node. Any process can take it up again."""
        if not self._lease:
            return
        status = "failed" if self.run.status == "running" else self.run.status
        ending = {"status": status, "content": self.run.answer, "state": self.run.state}
        reason = self.run.stop_reason or ("interrupted" if status == "failed" else None)
        self._store(ending | {"stop_reason": reason, "owner": None})
        self._release()

    def _store(self, ending: Json | None = None) -> None:
        if not (lease := self._lease):
            raise Conflict(f"This turn is over. Resume node {self.node.id} to go on with it.")
        if not ending and self._writer.count == len(self.run.log.entries):
            return
        ours = update(nodes).where(nodes.c.id == self.node.id, nodes.c.owner == lease.owner)
        try:
            with lease.database.writing() as db:
                lock_session(db, self.node.session_id)
                if not db.execute(ours.values(ending or {"state": self.run.state})).rowcount:
                    raise Conflict(f"Node {self.node.id} was given up for dead. Resume it.")
                self._writer.write(db, self.run.log.entries)
                if ending:
                    self.node = node = get_node(db, self.node.id)
                    feed.publish(db, node, [feed.status_event(node.status, node.stop_reason)])
        except BaseException:  # what cannot be stored must not go on
            self._release()
            raise
        lease.on_change(self.node.session_id)

    def _release(self) -> None:
        if self._lease:
            self._lease.leases.release(self._lease.owner)
        self._lease = None
