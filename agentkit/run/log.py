"""The log as a Run keeps it: with no key in it, and on disk before a tool starts if so wished."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.keys import hide_keys
from agentkit.run.authorship import with_true_author
from agentkit.settings import Settings
from agentkit.storage.notes import fitted
from agentkit.storage.replies import digest

# These entries are saved at once: they are costly to get again, or a person waits for them.
SAVED_AT_ONCE = ("reply", "decision", "started", "observation", "approval", "prompt", "answer")


class RunLog(Log):
    def __init__(self, entries: Iterable[Event] = ()) -> None:
        self.save: Callable[[], None] | None = None
        self.has_copies = False  # it has been saved or loaded
        self._is_loaded = False
        super().__init__(entries)
        self._is_loaded = True

    def add(self, entry: Event) -> Event:
        entry = fitted(replace(entry, fields=hide_keys(entry.fields)))
        entry = super().add(with_true_author(entry) if self._is_loaded else entry)
        if self.save and entry.kind in SAVED_AT_ONCE:
            self.save()
        return entry

    def use_approval(self, decision: Event) -> bool:
        """Mark an approval as used, in the data folder, where every copy of the run looks."""
        if not (self.has_copies and "token" in decision.fields):
            return True
        marker = Settings().home / "used-approvals" / digest(decision.token)
        marker.parent.mkdir(parents=True, exist_ok=True)
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return False
        return True
