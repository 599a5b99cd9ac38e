"""`remember` and `recall`: a model's only way to what outlasts its conversation."""

from collections.abc import Sequence
from typing import Protocol

from agentkit.core import Tool, ToolError
from agentkit.tools.builtin.documents import Document
from agentkit.tools.builtin.index import Index
from agentkit.tools.define import tool

NAMES = ("remember", "recall")
MAX_RECALLED = 10
ALWAYS_RECALLED = 3  # the newest facts, which may correct an older one in other words


class Facts(Protocol):
    """One person's. The tools are made for that person, so a model cannot ask for another's."""

    def add(self, text: str, /) -> object: ...

    def texts(self) -> Sequence[str]:
        """The oldest first."""


class Stranger:
    """Somebody of whom nothing is known or kept, so that an example is the same for everyone."""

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
            raise ToolError(str(error)) from None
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
    """Choose the newest facts, the best matches and the newest matches, in their old order."""
    if len(known) <= MAX_RECALLED:  # while they are few, all fit, and none can be missed
        return known
    newest = list(reversed(range(len(known))))
    index = Index(Document("", known[number], part=str(number)) for number in newest)
    best = [int(hit.part) for hit in index.find_all(query)]
    by_priority = [*newest[:ALWAYS_RECALLED], *best[:4], *sorted(best, reverse=True), *newest]
    chosen = list(dict.fromkeys(by_priority))[:MAX_RECALLED]
    return [known[number] for number in sorted(chosen)]
