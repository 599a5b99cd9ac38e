"""Search by keywords, ranked with BM25 by SQLite's full-text search extension, FTS5."""

import re
import threading
import weakref
from collections.abc import Iterable
from itertools import pairwise

from agentkit.parsing.characters import fold_for_comparison
from agentkit.tools.builtin.documents import Document, split_into_passages

TITLE_WEIGHT = 5.0
# A hit must reach this share of the best score, because every extra word slows a small model down.
MIN_RELATIVE_SCORE = 0.5

# Chinese and Japanese are written without spaces, so FTS5 cannot find their words.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af"
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]+")

STOP_WORDS = re.compile(
    r"\b(a|about|an|and|are|as|at|be|been|by|can|could|did|do|does|for|from|had|has|have|he|her"
    r"|his|how|i|in|is|it|its|many|me|much|my|of|on|or|please|s|she|tell|than|that|the|their"
    r"|there|they|this|to|was|were|what|when|where|which|who|whom|whose|why|with|would|you)\b"
    r"|请问|为什么|什么|怎么样?|如何|多少|哪一?[里个年些位座]?|[的是了吗呢谁有在和]"
)


class Index:
    """The passages of some documents, ready to be searched from any thread."""

    def __init__(self, documents: Iterable[Document]) -> None:
        import sqlite3

        self.passages = [
            passage for document in documents for passage in split_into_passages(document)
        ]
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        # "porter" reduces words to their stems, so that "founding" finds "founded".
        self._database.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(title, text, content='', tokenize='porter')"
        )
        self._database.executemany(
            "INSERT INTO passages(rowid, title, text) VALUES (?, ?, ?)",
            (
                (number, _searchable(passage.title), _searchable(passage.text))
                for number, passage in enumerate(self.passages)
            ),
        )

    def find(self, query: str, count: int) -> list[Document]:
        """Return the passages that best match the query, best first."""
        rows = self._rank(_search_terms(query), count)
        best_score = rows[0][1] if rows else 0
        min_score = MIN_RELATIVE_SCORE * best_score
        return [self.passages[row] for row, score in rows if score >= min_score]

    def find_all(self, query: str) -> list[Document]:
        """Return every passage that has a word or a Chinese character of the query, best first."""
        terms = _search_terms(query)
        terms += [character for term in terms if UNSPACED_RUN.match(term) for character in term]
        return [self.passages[row] for row, _ in self._rank(terms, len(self.passages))]

    def _rank(self, terms: list[str], count: int) -> list[tuple[int, float]]:
        """Return the row numbers and the scores of the best passages."""
        if not terms:
            return []
        # A term in quotes is only text, and never an operator such as NOT or NEAR.
        any_term = " OR ".join(f'"{term}"' for term in dict.fromkeys(terms))
        with self._lock:
            return self._database.execute(
                "SELECT rowid, -bm25(passages, ?) AS score FROM passages WHERE passages MATCH ?"
                # Rounding makes every computer break ties in the same way.
                " ORDER BY round(score, 12) DESC, rowid LIMIT ?",
                (TITLE_WEIGHT, any_term, count),
            ).fetchall()


def _searchable(text: str) -> str:
    """Split Chinese into single characters and pairs, from which any word can be matched."""

    def spell_out(run: re.Match[str]) -> str:
        terms = list(run[0]) + _pairs(run[0])
        return f" {' '.join(terms)} "

    return UNSPACED_RUN.sub(spell_out, fold_for_comparison(text))


def _search_terms(query: str) -> list[str]:
    """Return the query's words without its stop words, unless it has no others, as in "The Who"."""
    query = fold_for_comparison(query)
    return _words_in(STOP_WORDS.sub(" ", query)) or _words_in(query)


def _words_in(query: str) -> list[str]:
    terms: list[str] = SPACED_WORD.findall(query)
    for run in UNSPACED_RUN.findall(query):
        terms += _pairs(run) or [run]
    return terms


def _pairs(characters: str) -> list[str]:
    return [first + second for first, second in pairwise(characters)]
