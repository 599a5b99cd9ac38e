"""One turn at a time may work on a node. It holds a lease, which runs out if its process dies."""

import time
from contextlib import suppress
from threading import Lock, Thread
from weakref import WeakValueDictionary

from sqlalchemy import Connection, func, insert, select, update

from agentkit.sessions import feed
from agentkit.sessions.database import Database
from agentkit.sessions.errors import NotFound, StoreError
from agentkit.sessions.tables import entries, events, nodes
from agentkit.sessions.tree import Node, find_nodes, lock_session

LEASE_SECONDS = 10.0
PROCESS_STOPPED = (
    "The process that ran this has stopped. Nothing is lost: resume the node to go on."
)


class Leases:
    """Renews the leases of this process's turns, for as long as anything holds those turns."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock, self._is_renewing = database, Lock(), False
        self._held = WeakValueDictionary[str, object]()

    def lease(self, owner: str, turn: object) -> None:
        with self._lock:
            self._held[owner] = turn
            if not self._is_renewing:
                self._is_renewing = True
                Thread(target=self._renew, daemon=True).start()

    def release(self, owner: str) -> None:
        with self._lock:
            self._held.pop(owner, None)

    def _renew(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / 5)
            with self._lock:
                if not (owners := list(self._held.keys())):
                    self._is_renewing = False
                    return
            ours = update(nodes).where(nodes.c.status == "running", nodes.c.owner.in_(owners))
            with suppress(StoreError), self._database.writing() as db:
                db.execute(ours.values(lease_ends=time.time() + LEASE_SECONDS))


def fail_abandoned(database: Database) -> list[Node]:
    """Mark as failed each running node whose lease has run out."""
    expired = (nodes.c.status == "running", nodes.c.lease_ends < time.time())
    with database.reading() as db:
        abandoned = find_nodes(db, *expired)
    for node in abandoned:
        with suppress(NotFound), database.writing() as db:
            lock_session(db, node.session_id)
            if find_nodes(db, nodes.c.id == node.id, *expired):  # nobody else got there first
                _fail(db, node)
    return abandoned


def _fail(db: Connection, node: Node) -> None:
    fields = {"text": PROCESS_STOPPED, "stop_reason": "interrupted"}
    entry = {"kind": "error", "scope": "main", "position": 0, "fields": fields, "fingerprint": ""}
    position = db.scalar(select(func.count()).where(entries.c.node_id == node.id))
    db.execute(
        insert(entries).values(node_id=node.id, position=position, at=time.time(), entry=entry)
    )
    seq = 1 + sum("seq" in event for event in feed.read(db, events.c.node_id == node.id))
    error = {"seq": seq, "kind": "error", "scope": "main", **fields}
    feed.publish(db, node, [error, feed.status_event("failed", "interrupted")])
    failed = {"status": "failed", "stop_reason": "interrupted", "owner": None}
    db.execute(update(nodes).where(nodes.c.id == node.id).values(failed))
