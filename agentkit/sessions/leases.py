"""Leases, which let only one turn at a time write to a node.

A lease expires unless its process keeps renewing it. So when a process dies, the others can see
that its nodes have been abandoned.
"""

import time
from contextlib import suppress
from threading import Lock
from weakref import WeakValueDictionary

from sqlalchemy import Connection, func, insert, select, update

from agentkit.core import Event, Json, Phrase
from agentkit.core.events import Place
from agentkit.core.threads import start_thread
from agentkit.sessions.database import Database
from agentkit.sessions.errors import NotFound, StoreError
from agentkit.sessions.feed import find_events, publish, publish_status
from agentkit.sessions.tables import entries, events, nodes
from agentkit.sessions.tree import Node, find_nodes, lock_session
from agentkit.storage.replies import LogPacker

LEASE_SECONDS = 10.0
RENEWALS_PER_LEASE = 5
PROCESS_STOPPED = Phrase(
    "The process that ran this turn has stopped. Nothing is lost: resume the node to continue."
)

# This process's leases, by owner. A lease leaves this dict when its turn is garbage-collected.
_live_leases = WeakValueDictionary[str, "Lease"]()
_lock = Lock()


class Lease:
    """A turn's right to write to the node whose `owner` column holds this owner."""

    def __init__(self, database: Database, owner: str) -> None:
        self.database = database
        self.owner = owner

    def release(self) -> None:
        with _lock:
            _live_leases.pop(self.owner, None)


class Leases:
    """The leases that this process holds in one database, and the thread that renews them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._is_renewing = False

    def acquire(self, owner: str) -> Lease:
        lease = Lease(self._database, owner)
        with _lock:
            _live_leases[owner] = lease
            if not self._is_renewing:
                # Where there are no threads, a lease is renewed only when its turn writes.
                self._is_renewing = start_thread(self._keep_renewing)
        return lease

    def _keep_renewing(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / RENEWALS_PER_LEASE)
            with _lock:
                owners = [
                    lease.owner
                    for lease in _live_leases.values()
                    if lease.database is self._database
                ]
                if not owners:
                    self._is_renewing = False
                    return
            query = update(nodes).where(nodes.c.status == "running", nodes.c.owner.in_(owners))
            with suppress(StoreError), self._database.writing() as db:
                db.execute(query.values(renewal()))


def renewal() -> Json:
    """Return the column that gives a node's lease its full time again."""
    return {"lease_ends": time.time() + LEASE_SECONDS}


def fail_abandoned(database: Database) -> None:
    """Mark each running node whose lease has expired as failed.

    A turn that is alive in this process has not been abandoned, even if no thread renews its lease.
    """
    with _lock:
        live_owners = list(_live_leases.keys())
    is_abandoned = (
        nodes.c.status == "running",
        nodes.c.lease_ends < time.time(),
        nodes.c.owner.not_in(live_owners),
    )
    with database.reading() as db:
        abandoned = find_nodes(db, *is_abandoned)
    for node in abandoned:
        with suppress(NotFound), database.writing() as db:
            lock_session(db, node.session_id)
            if find_nodes(db, nodes.c.id == node.id, *is_abandoned):  # no other process was faster
                _mark_as_failed(db, node)
        database.on_change(node.session_id)


def _mark_as_failed(db: Connection, node: Node) -> None:
    """Add an error to the node's log and to its events, and take the node from its owner."""
    fields = {"text": PROCESS_STOPPED, "stop_reason": "interrupted"}
    entry = LogPacker().pack_entry(Event("error", Place("main", 0), fields, ""))
    position = db.scalar(select(func.count()).where(entries.c.node_id == node.id))
    db.execute(
        insert(entries).values(node_id=node.id, position=position, at=time.time(), entry=entry)
    )

    run_events = [event for event in find_events(db, events.c.node_id == node.id) if "seq" in event]
    publish(db, node, [{"seq": len(run_events) + 1, "kind": "error", "scope": "main", **fields}])
    publish_status(db, node, "failed", "interrupted")

    query = update(nodes).where(nodes.c.id == node.id)
    db.execute(query.values(status="failed", stop_reason="interrupted", owner=None))
