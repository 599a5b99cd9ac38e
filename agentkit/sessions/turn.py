"""A turn, which is the run behind an assistant's node. It is stored entry by entry as it runs."""

from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import update

from agentkit.core import Event, Json, Phrase
from agentkit.run import Run
from agentkit.sessions.errors import Conflict, NotFound, StoreError
from agentkit.sessions.feed import publish_status
from agentkit.sessions.leases import Lease, renewal
from agentkit.sessions.run_logs import LogWriter
from agentkit.sessions.tables import nodes
from agentkit.sessions.tree import Node, get_node, lock_session


class Turn:
    """An iterator over a run's events. Each event is in the database before you receive it."""

    def __init__(self, node: Node, run: Run, lease: Lease | None = None) -> None:
        self.node = node
        self.run = run
        self._lease = lease  # None once the turn is over
        if lease:
            self._writer = LogWriter(node, run.log.entries)
            run.log.save = self._store  # the log calls this before any tool starts
            run.log.has_copies = False  # the lease already stops a second copy from running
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
        if event is None:
            self.close()
            raise StopIteration
        if self.run.status in ("done", "failed"):
            self.close()
        else:
            self._store()
        return event

    def finish(self) -> Node:
        """Run until the end, or until the run waits for a person, and return the node."""
        for _ in self:
            pass
        return self.node

    def close(self) -> None:
        """Store how the run ended and release the node, so that any process can resume it."""
        if not self._lease:
            return
        status = "failed" if self.run.status == "running" else self.run.status
        stop_reason = self.run.stop_reason
        if status == "failed" and not stop_reason:
            stop_reason = "interrupted"
        self._store(
            {
                "status": status,
                "stop_reason": stop_reason,
                "content": self.run.answer,
                "owner": None,
            }
        )
        self._release()

    def _store(self, final_columns: Json | None = None) -> None:
        """Store the log's new entries and the tools' state, and renew the lease."""
        lease = self._lease
        if not lease:
            raise Conflict(
                Phrase("This turn is over. Resume node {id} to continue it.", id=self.node.id)
            )
        if not final_columns and self._writer.stored_count == len(self.run.log.entries):
            return
        columns = {"state": self.run.state} | renewal() | (final_columns or {})
        query = update(nodes).where(nodes.c.id == self.node.id, nodes.c.owner == lease.owner)
        try:
            with lease.database.writing() as db:
                lock_session(db, self.node.session_id)
                if db.execute(query.values(columns)).rowcount == 0:
                    raise Conflict(
                        Phrase(
                            "The lease on node {id} has expired. Resume the node to continue.",
                            id=self.node.id,
                        )
                    )
                self._writer.write(db, self.run.log.entries)
                if final_columns:
                    self.node = get_node(db, self.node.id)
                    publish_status(db, self.node, self.node.status, self.node.stop_reason)
        except BaseException:  # a turn that cannot be stored must not continue
            self._release()
            raise
        lease.database.on_change(self.node.session_id)

    def _release(self) -> None:
        if self._lease:
            self._lease.release()
        self._lease = None
