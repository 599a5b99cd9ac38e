"""An event is one entry in a run's log. These are the kinds that the runner itself logs:

Kind         Meaning                                 Main fields
reply        the model answered                      (none: see `event.reply`)
prompt       a person must write the model's reply   id
action       a tool is about to be called            tool, args
approval     the call waits for a person             tool, args, reason
decision     a person approved or rejected it        approved, args (perhaps edited), reason, by
started      the tool has begun to run               tool, args
observation  the call's result                       text, error, by
error        the run cannot go on for now            text, stop_reason

Each note that a pattern yields, such as a Thought, is a further kind with the note's own fields.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentkit.core.model import Reply
from agentkit.core.requests import Ask
from agentkit.core.tool import Json

# These kinds of entry are logged so that a run can be resumed, but stepping does not stop at them.
BOOKKEEPING = ("reply", "started", "decision")


class Place(NamedTuple):
    """Where a request was made: in which branch, and at which of that branch's yields.

    A pattern that is given the same results makes the same requests in the same order. So a place
    is the same each time that the pattern runs, and the log can be searched by it.
    """

    scope: str  # "main", or "main/4.2" for branch 2 of the Parallel that was main's 4th yield
    position: int  # 1 for the branch's first yield, 2 for its second, and so on

    @property
    def id(self) -> str:
        return f"{self.scope}/{self.position}".removeprefix("main/").replace("/", "-")

    def branch(self, number: int) -> str:
        """Return the scope of one branch of the Parallel that was yielded here."""
        return f"{self.scope}/{self.position}.{number}"

    def is_within(self, scope: str) -> bool:
        """Say whether this place is in that branch, or in a branch inside it."""
        return f"{self.scope}/".startswith(f"{scope}/")


WHOLE_RUN = Place("main", 0)  # for an event that belongs to no single request


@dataclass(frozen=True, eq=False)
class Event:
    """One thing that happened. Its `fields` can be read as attributes, as in `event.text`."""

    kind: str
    place: Place
    fields: Json = field(default_factory=dict)
    fingerprint: str = ""  # identifies the request; for a note, this is the same as its kind
    reply: Reply | None = None  # the model's reply that this event came from
    seq: int = 0  # 1, 2, 3... in the order shown; 0 for a bookkeeping entry

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("fields", {})  # an event that is being copied has none yet
        if name not in fields:
            kind, names = vars(self).get("kind"), ", ".join(fields)
            raise AttributeError(f"This {kind} event has no {name}, only: {names}.")
        return fields[name]

    @property
    def scope(self) -> str:
        return self.place.scope

    @property
    def is_note(self) -> bool:
        return self.fingerprint == self.kind

    @property
    def request(self) -> Ask | None:
        return self.reply.request if self.reply else None

    def is_within(self, scope: str) -> bool:
        return self.place.is_within(scope)

    def to_dict(self) -> Json:
        author = {"source": self.reply.source, "model": self.reply.model} if self.reply else {}
        return {"seq": self.seq, "kind": self.kind, "scope": self.scope, **self.fields, **author}

    def __repr__(self) -> str:
        details = [
            f"{name}={value!r}" for name, value in self.to_dict().items() if name != "seconds"
        ]
        return f"Event({', '.join(details)})"
