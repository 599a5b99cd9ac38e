"""Search by meaning: the passages whose vectors lie closest to the query's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from agentkit.host.textfiles import FileError
from agentkit.tools.builtin.documents import Document, split_into_passages

Embed = Callable[[Sequence[str]], Any]  # texts to an array, with a vector of length 1 for each
MAX_PASSAGES = 10_000  # each is embedded at the start, which takes minutes for this many


class MeaningIndex:
    def __init__(self, documents: Iterable[Document], embed: Embed) -> None:
        self.passages = [part for whole in documents for part in split_into_passages(whole)]
        if len(self.passages) > MAX_PASSAGES:
            raise FileError(f"Search by meaning takes {MAX_PASSAGES:,} passages. Choose less.")
        self._embed = embed
        self._vectors = embed([f"{passage.title}: {passage.text}" for passage in self.passages])

    def find(self, query: str, count: int) -> list[Document]:
        """Something is always closest, so it never comes back empty, as keywords may."""
        closeness = self._vectors @ self._embed([query])[0]
        return [self.passages[row] for row in (-closeness).argsort(kind="stable")[:count]]
