"""Work in progress between two events: a reply that is being written, or a download."""

import time
from collections.abc import Callable

from agentkit.core import Event, ModelError, Phrase
from agentkit.models.local.progress import Progress as OnProgress
from agentkit.models.status import Status
from agentkit.run import Run

REDRAW_SECONDS = 0.1  # the shortest time between two redraws


class Progress:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.downloaded: tuple[str, int, int] | None = None  # the stage, bytes done, total bytes
        self._texts: dict[tuple[Run, str], str] = {}  # for each run and scope, the reply so far
        self._statuses: dict[Run, Status] = {}  # what each run's model last reported
        self._on_change = on_change
        self._is_stopped = False
        self._needs_redraw = False
        self._redrawn_at = 0.0

    def texts_in_progress(self, run: Run) -> list[str]:
        """Return the text so far of each reply that this run is waiting for."""
        return [text for (writer, _), text in list(self._texts.items()) if writer is run]

    def status_of(self, run: Run) -> Status | None:
        return self._statuses.get(run)

    def write(self, run: Run, scope: str, text: str) -> None:
        """Add a piece of a reply. An empty piece means that the model is still working."""
        if isinstance(text, Status) and text is not self.status_of(run):
            self._statuses[run] = text
            self._needs_redraw = True
        if text or (run, scope) not in self._texts:
            self._needs_redraw = True
        self._texts[run, scope] = self._texts.get((run, scope), "") + text
        self._redraw_if_due()

    def finish_writing(self, run: Run, event: Event) -> None:
        """Drop the text that led to this event, because the event's card now takes its place."""
        for writer, scope in list(self._texts):
            if writer is run and (scope == event.scope or run.status != "running"):
                del self._texts[writer, scope]
        self._statuses.pop(run, None)
        self._on_change()

    def download(self, fetch: Callable[[OnProgress], object]) -> None:
        def on_progress(stage: str, done: int, total: int) -> None:
            if self._is_stopped:
                raise ModelError(
                    Phrase("The download was stopped. It can continue from the same point.")
                )
            self.downloaded = (stage, done, total)
            self._needs_redraw = True
            self._redraw_if_due()

        self._is_stopped = False
        try:
            fetch(on_progress)
        finally:
            self.downloaded = None

    def stop(self) -> None:
        self._is_stopped = True

    def _redraw_if_due(self) -> None:
        if self._needs_redraw and time.monotonic() > self._redrawn_at + REDRAW_SECONDS:
            self._redrawn_at = time.monotonic()
            self._needs_redraw = False
            self._on_change()
