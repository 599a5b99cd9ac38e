"""The log of a `Run`. It hides keys, names each event's true author, and can save itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.keys import hide_keys
from agentkit.run.authorship import with_true_author
from agentkit.settings import Settings
from agentkit.storage.notes import normalise_note
from agentkit.storage.replies import digest
from agentkit.views.cards import card_by_itself

# These are saved at once: it costs money or time to get them again, or a person waits for them.
SAVED_AT_ONCE = ("reply", "decision", "started", "observation", "approval", "prompt", "answer")


@dataclass(frozen=True, eq=False, repr=False)
class NotebookEvent(Event):
    """An event that shows itself as a card in a notebook."""

    run_events: Sequence[Event] = ()  # from these, the card can tell whether to name its model

    def _repr_html_(self) -> str:
        return card_by_itself(self, self.run_events)


class RunLog(Log):
    def __init__(self, entries: Iterable[Event] = ()) -> None:
        self.save: Callable[[], None] | None = None
        self.has_copies = False  # true once the run has been saved or loaded
        super().__init__()
        for entry in entries:
            super().add(_cleaned(entry, self.events))

    def add(self, entry: Event) -> Event:
        entry = super().add(with_true_author(_cleaned(entry, self.events)))
        if self.save and entry.kind in SAVED_AT_ONCE:
            self.save()
        return entry

    def use_approval(self, decision: Event) -> bool:
        """Mark an approval as used with a file in the data folder, which every copy can see."""
        if not (self.has_copies and "token" in decision.fields):
            return True
        marker = Settings().home / "used-approvals" / digest(decision.token)
        marker.parent.mkdir(parents=True, exist_ok=True)
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


def _cleaned(entry: Event, run_events: Sequence[Event]) -> Event:
    """Return the entry with no key in it, and with the fields that its kind is expected to have."""
    fields = hide_keys(entry.fields)
    return normalise_note(
        NotebookEvent(
            entry.kind, entry.place, fields, entry.fingerprint, entry.reply, run_events=run_events
        )
    )
