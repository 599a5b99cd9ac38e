"""What `remember` keeps for each visitor, who is known by a cookie."""

import hashlib
import secrets
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentkit.sessions import Memory, Store


class MemoryStore:
    """The database is opened when somebody first needs it, since most never do."""

    def __init__(self) -> None:
        self._store: Store | None = None
        self._lock = Lock()

    def of(self, visitor: str) -> "Memory":
        from agentkit.sessions import Store

        with self._lock:
            self._store = self._store or Store()
        # Not the cookie itself, or whoever reads the database could pass for this visitor.
        return self._store.memory(f"visitor-{hashlib.sha256(visitor.encode()).hexdigest()[:24]}")


class VisitorMemory:
    def __init__(self, memory_store: MemoryStore | None = None, visitor: str = "") -> None:
        self._memory_store, self._visitor = (
            memory_store or MemoryStore(),
            visitor or secrets.token_hex(),
        )

    @property
    def stored(self) -> "Memory":
        return self._memory_store.of(self._visitor)

    def add(self, text: str) -> None:
        self.stored.add(text)

    def texts(self) -> list[str]:
        return self.stored.texts()
