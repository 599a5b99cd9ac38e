"""One line in the terminal that says what the model is doing, until the next event comes."""

import shutil
import sys
from collections.abc import Iterator
from threading import Lock

from agentkit.core import Event
from agentkit.host.language import translate
from agentkit.models.status import Status
from agentkit.run import Run


def events_with_status(run: Run) -> Iterator[Event]:
    """Yield the run's events. Between them, show the model's status if a person can see it."""
    if not sys.stderr.isatty():
        yield from run
        return
    line = StatusLine()
    run.on_token = line.update
    run.resume()
    while event := line.show_until_next_event(run):
        yield event


class StatusLine:
    def __init__(self) -> None:
        self._is_shown = False
        self._width = 0  # of what is on the screen
        self._lock = Lock()  # parallel branches report from their own threads

    def show_until_next_event(self, run: Run) -> Event | None:
        self._is_shown = True
        try:
            return next(run, None)
        finally:
            with self._lock:  # another branch may go on, but must not write over a question
                self._is_shown = False
                self._draw("")

    def update(self, _scope: str, token: str) -> None:
        with self._lock:
            if isinstance(token, Status) and self._is_shown:
                self._draw(translate(token.message))

    def _draw(self, text: str) -> None:
        """Write over the line. This uses no escape codes, which old Windows consoles lack."""
        columns = shutil.get_terminal_size().columns - 1  # a line that wraps cannot be erased
        while _width(text) > columns:
            text = text[:-1]
        if text or self._width:
            print(f"\r{' ' * self._width}\r{text}", end="", file=sys.stderr, flush=True)
        self._width = _width(text)


def _width(text: str) -> int:
    """Count the columns of a text, in which a Chinese character takes two."""
    return sum(1 if character.isascii() else 2 for character in text)
