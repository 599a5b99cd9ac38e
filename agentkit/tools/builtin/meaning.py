"""Search by meaning, which finds the passages whose embeddings are closest to the query's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.tools.builtin.documents import Document, split_into_passages

# An embedding model turns texts into a numpy array, with one vector of length 1 for each text.
Embed = Callable[[Sequence[str]], Any]
MAX_PASSAGES = 10_000  # each is embedded at the start, which takes minutes for this many


class MeaningIndex:
    """The passages of some documents, with their embeddings."""

    def __init__(self, documents: Iterable[Document], embed: Embed) -> None:
        self.passages = [
            passage for document in documents for passage in split_into_passages(document)
        ]
        if len(self.passages) > MAX_PASSAGES:
            raise FileError(
                Phrase(
                    "Search by meaning takes at most {limit} passages. Choose fewer documents.",
                    limit=f"{MAX_PASSAGES:,}",
                )
            )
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
        """Return the closest passages. Unlike a search by keywords, this always finds some."""
        # For vectors of length 1, the dot product is the cosine similarity.
        similarities = self._vectors @ self._embed([query])[0]
        rows = (-similarities).argsort(kind="stable")
        numbers = list(dict.fromkeys(self._passage_numbers[row] for row in rows))
        return [self.passages[number] for number in numbers[:count]]
