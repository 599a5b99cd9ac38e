"""The `remember` and `recall` tools, which give a model a memory that outlasts a conversation."""

from collections.abc import Sequence
from typing import Protocol

from agentkit.core import Tool, ToolError, message_of
from agentkit.tools.builtin.documents import Document
from agentkit.tools.builtin.index import Index
from agentkit.tools.define import tool

TOOL_NAMES = ("remember", "recall")
MAX_RECALLED = 10
NEWEST_RECALLED = 3  # a new fact may correct an old one without sharing any of its words
BEST_MATCHES_RECALLED = 4


class Facts(Protocol):
    """The facts about one user. The tools are made for that user, so they can reach no others."""

    def add(self, text: str, /) -> object: ...

    def texts(self) -> Sequence[str]:
        """Return the facts, from the oldest to the newest."""


class EmptyMemory:
    """A memory that is always empty, so that an example runs the same way for everyone."""

    def add(self, text: str) -> None:
        pass

    def texts(self) -> list[str]:
        return []


def memory_tools(facts: Facts) -> list[Tool]:
    @tool(repeatable=True)
    def remember(fact: str) -> str:
        """Save a fact that the user has just told you, for later conversations."""
        try:
            facts.add(fact)
        except ValueError as error:
            raise ToolError(message_of(error)) from None
        return "Remembered."

    @tool(repeatable=True)
    def recall(query: str = "") -> str:
        """Search what is known about the user. Use it for any question about the user."""
        known = list(facts.texts())
        chosen = _facts_to_recall(known, query)
        lines = [f"- {text}" for text in chosen]
        if len(known) > 1:
            lines.insert(0, f"{len(chosen)} of {len(known)} facts, from the oldest to the newest:")
        return "\n".join(lines) or "Nothing is remembered yet."

    return [remember, recall]


def _facts_to_recall(known: list[str], query: str) -> list[str]:
    """Choose the newest facts, the best matches and the newest matches, and keep their order."""
    if len(known) <= MAX_RECALLED:  # while there are few, we give them all and can miss none
        return known
    newest = list(reversed(range(len(known))))
    index = Index(Document("", known[number], part=str(number)) for number in newest)
    best_matches = [int(hit.part) for hit in index.find_all(query)]
    newest_matches = sorted(best_matches, reverse=True)
    by_priority = (
        newest[:NEWEST_RECALLED] + best_matches[:BEST_MATCHES_RECALLED] + newest_matches + newest
    )
    chosen = list(dict.fromkeys(by_priority))[:MAX_RECALLED]
    return [known[number] for number in sorted(chosen)]
