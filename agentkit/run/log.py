"""The log as a Run keeps it: with no key in it, and on disk before a tool starts if so wished."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.keys import hide_keys
from agentkit.run.authorship import with_true_author
from agentkit.storage.notes import fitted


class RunLog(Log):
    def __init__(self, entries: Iterable[Event] = ()) -> None:
        self.save: Callable[[], None] | None = None
        self._is_loaded = False
        super().__init__(entries)
        self._is_loaded = True

    def add(self, entry: Event) -> Event:
        entry = fitted(replace(entry, fields=hide_keys(entry.fields)))
        entry = super().add(with_true_author(entry) if self._is_loaded else entry)
        if self.save and entry.kind in ("decision", "started", "observation"):
            self.save()
        return entry
