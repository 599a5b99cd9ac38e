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
        # A model reads only so many tokens, so a longer passage gets a vector for each piece.
        pieces_of = getattr(embed, "pieces_of", lambda text: [text])
        pieces = [
            (number, piece)
            for number, passage in enumerate(self.passages)
            for piece in pieces_of(f"{passage.title}: {passage.text}")
        ]
        self._passage_numbers = [number for number, _ in pieces]
        self._vectors = embed([piece for _, piece in pieces])

    def find(self, query: str, count: int) -> list[Document]:
        """Something is always closest, so it never comes back empty, as keywords may."""
        similarities = self._vectors @ self._embed([query])[0]
        rows = (-similarities).argsort(kind="stable")
        numbers = list(dict.fromkeys(self._passage_numbers[row] for row in rows))
        return [self.passages[number] for number in numbers[:count]]
