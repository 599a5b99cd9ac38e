"""The facts that the `remember` tool keeps for each visitor, who is recognised by a cookie."""

import hashlib
import secrets
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from agentkit.core import Phrase

if TYPE_CHECKING:
    from agentkit.sessions import Memory, Store

MAX_TAB_FACTS = 20
MAX_TAB_FACT_CHARS = 500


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


class TabFact(NamedTuple):
    id: str
    text: str


class TabMemory:
    """Facts that are kept only for one tab, since a public demo stores no visitor's text."""

    def __init__(self) -> None:
        self._facts: list[TabFact] = []

    def facts(self) -> list[TabFact]:
        return self._facts

    def texts(self) -> list[str]:
        return [fact.text for fact in self._facts]

    def add(self, text: str) -> None:
        others = [fact for fact in self._facts if fact.text != text]
        if len(others) >= MAX_TAB_FACTS or not 0 < len(text) <= MAX_TAB_FACT_CHARS:
            raise ValueError(
                Phrase(
                    "This memory holds {count} facts of 1 to {limit} characters.",
                    count=MAX_TAB_FACTS,
                    limit=MAX_TAB_FACT_CHARS,
                )
            )
        self._facts = [*others, TabFact(secrets.token_hex(4), text)]

    def forget(self, id: str) -> None:
        self._facts = [fact for fact in self._facts if fact.id != id]

    def forget_all(self) -> None:
        self._facts = []


class VisitorMemory:
    """One visitor's facts, in the form that `memory_tools` needs. By default a new visitor's."""

    def __init__(self, store: MemoryStore | TabMemory | None = None, visitor: str = "") -> None:
        self._store = store or MemoryStore()
        self.visitor = visitor or secrets.token_hex()

    @property
    def stored(self) -> "Memory | TabMemory":
        if isinstance(self._store, TabMemory):
            return self._store
        return self._store.of(self.visitor)

    def add(self, text: str) -> None:
        self.stored.add(text)

    def texts(self) -> list[str]:
        return self.stored.texts()
