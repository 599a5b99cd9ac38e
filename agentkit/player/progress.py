"""Work in progress between two events: a reply that is being written, or a download."""

import time
from collections.abc import Callable
from functools import partial

from agentkit.core import Event, ModelError, Phrase
from agentkit.models.local.progress import Progress as OnProgress
from agentkit.models.status import RETRYING, WRITING, Status
from agentkit.models.streaming import Words
from agentkit.run import Run
from agentkit.run.listeners import Listener

REDRAW_SECONDS = 0.1  # the shortest time between two redraws


class Progress:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.downloaded: tuple[str, int, int] | None = None  # the stage, bytes done, total bytes
        # For each run and scope that waits for a reply: the reply's words so far, by their kind.
        self._texts: dict[tuple[Run, str], dict[str, str]] = {}
        self._statuses: dict[Run, Status] = {}  # what each run's model last reported
        self._on_change = on_change
        self._is_stopped = False
        self._needs_redraw = False
        self._redrawn_at = 0.0

    def texts_in_progress(self, run: Run) -> list[dict[str, str]]:
        """Return the words so far of each reply that this run is waiting for."""
        return [dict(words) for (writer, _), words in list(self._texts.items()) if writer is run]

    def status_of(self, run: Run) -> Status | None:
        return self._statuses.get(run)

    def follow(self, run: Run) -> None:
        """Have the run report here while its model writes."""
        run.listeners.view = Listener(
            partial(self._note_words, run), partial(self._note_token, run)
        )

    def _note_token(self, run: Run, scope: str, token: str) -> None:
        """Note that the model is still working, and what it is busy with."""
        status = WRITING if token else token
        if isinstance(status, Status) and status is not self.status_of(run):
            self._statuses[run] = status
            self._needs_redraw = True
        if token is RETRYING or (run, scope) not in self._texts:
            self._texts[run, scope] = {}
            self._needs_redraw = True
        self._redraw_if_due()

    def _note_words(self, run: Run, words: Words) -> None:
        # A recorded reply sends no tokens, and must not look as if it were being written now.
        if (texts := self._texts.get((run, words.scope))) is not None:
            texts[words.kind] = words.so_far
            self._needs_redraw = True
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
