"""An event is one entry in a run's log."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentkit.core.model import Reply
from agentkit.core.requests import Ask
from agentkit.core.tool import Json

# Logged so that a run can be resumed, but not worth a pause.
BOOKKEEPING = ("reply", "started", "decision")


class Place(NamedTuple):
    """Which `yield` of which branch. It is the same each time that the pattern is run."""

    scope: str  # "main", or "main/4.2" for branch 2 of the Parallel that main yielded 4th
    position: int

    @property
    def id(self) -> str:
        return f"{self.scope}/{self.position}".removeprefix("main/").replace("/", "-")

    def branch(self, number: int) -> str:
        return f"{self.scope}/{self.position}.{number}"


@dataclass(frozen=True, eq=False)
class Event:
    """Flat: besides `seq`, `kind` and `scope`, each of its `fields` is an attribute."""

    kind: str
    place: Place
    fields: Json = field(default_factory=dict)
    fingerprint: str = ""  # of the request that was yielded at this place
    reply: Reply | None = None  # the reply that it came from
    seq: int = 0  # 1, 2, 3... in the order shown; 0 for bookkeeping

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("fields", {})
        if name not in fields:
            has = ", ".join(fields)
            raise AttributeError(f"This {vars(self).get('kind')} event has no {name}, only: {has}.")
        return fields[name]

    @property
    def scope(self) -> str:
        return self.place.scope

    @property
    def request(self) -> Ask | None:
        return self.reply.request if self.reply else None

    def is_within(self, scope: str) -> bool:
        return f"{self.scope}/".startswith(f"{scope}/")

    def to_dict(self) -> Json:
        author = {"source": self.reply.source, "model": self.reply.model} if self.reply else {}
        return {"seq": self.seq, "kind": self.kind, "scope": self.scope, **self.fields, **author}

    def __repr__(self) -> str:
        details = [
            f"{name}={value!r}" for name, value in self.to_dict().items() if name != "seconds"
        ]
        return f"Event({', '.join(details)})"
