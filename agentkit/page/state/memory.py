"""The facts that the `remember` tool keeps for each visitor, who is recognised by a cookie."""

import hashlib
import secrets
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentkit.sessions import Memory, Store


class MemoryStore:
    """Everybody's memories. The database is opened on first use, since most never need it."""

    def __init__(self) -> None:
        self._store: Store | None = None
        self._lock = Lock()

    def of(self, visitor: str) -> "Memory":
        from agentkit.sessions import Store

        with self._lock:
            self._store = self._store or Store()
        # Only a hash of the cookie is stored, so reading the database lets nobody pose as them.
        digest = hashlib.sha256(visitor.encode()).hexdigest()[:24]
        return self._store.memory(f"visitor-{digest}")


class VisitorMemory:
    """One visitor's facts, in the form that `memory_tools` needs. By default a new visitor's."""

    def __init__(self, store: MemoryStore | None = None, visitor: str = "") -> None:
        self._store = store or MemoryStore()
        self.visitor = visitor or secrets.token_hex()

    @property
    def stored(self) -> "Memory":
        return self._store.of(self.visitor)

    def add(self, text: str) -> None:
        self.stored.add(text)

    def texts(self) -> list[str]:
        return self.stored.texts()
