"""What is under way between two events: a reply being written, or a download."""

import time
from collections.abc import Callable

from agentkit.core import Event, ModelError
from agentkit.models.local.progress import Progress as OnProgress
from agentkit.run import Run

FRAME_SECONDS = 0.1


class Progress:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.downloaded: tuple[str, int, int] | None = None  # the stage, bytes done, bytes in all
        self._writing: dict[tuple[Run, str], str] = {}  # for each run and scope
        self._on_change = on_change
        self._is_stopped = self._is_unshown = False
        self._shown_at = 0.0

    def texts_in_progress(self, run: Run) -> list[str]:
        return [text for (writer, _), text in list(self._writing.items()) if writer is run]

    def write(self, run: Run, scope: str, text: str) -> None:
        self._is_unshown |= bool(text) or (run, scope) not in self._writing
        self._writing[run, scope] = self._writing.get((run, scope), "") + text
        self._show_soon()

    def finish_writing(self, run: Run, event: Event) -> None:
        """The event takes the place of the text that led to it."""
        for writer, scope in list(self._writing):
            if writer is run and (scope == event.scope or run.status != "running"):
                del self._writing[writer, scope]
        self._on_change()

    def download(self, fetch: Callable[[OnProgress], object]) -> None:
        def note(stage: str, done: int, total: int) -> None:
            if self._is_stopped:
                raise ModelError("The download was stopped. It can go on from where it was.")
            self.downloaded, self._is_unshown = (stage, done, total), True
            self._show_soon()

        self._is_stopped = False
        try:
            fetch(note)
        finally:
            self.downloaded = None

    def stop(self) -> None:
        self._is_stopped = True

    def _show_soon(self) -> None:
        if self._is_unshown and time.monotonic() > self._shown_at + FRAME_SECONDS:
            self._shown_at, self._is_unshown = time.monotonic(), False
            self._on_change()
