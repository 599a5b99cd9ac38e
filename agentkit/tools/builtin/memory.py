"""`remember` and `recall`: a model's only way to what outlasts its conversation."""

from collections.abc import Sequence
from typing import Protocol

from agentkit.core import Tool, ToolError
from agentkit.tools.builtin.documents import Document
from agentkit.tools.builtin.index import Index
from agentkit.tools.define import tool

NAMES = ("remember", "recall")
MOST_RECALLED = 10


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
        if len(known) > MOST_RECALLED:  # while they are few, all fit, and none can be missed
            hits = Index(Document("", text) for text in known).find(query, MOST_RECALLED)
            known = [hit.text for hit in hits] or known[-MOST_RECALLED:]
        return "\n".join(f"- {text}" for text in known) or "Nothing is remembered yet."

    return [remember, recall]
