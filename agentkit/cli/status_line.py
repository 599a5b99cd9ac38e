"""One line in the terminal that says what the model is doing or writing."""

import shutil
import sys
from collections.abc import Iterator
from threading import Lock

from agentkit.core import Event
from agentkit.host.language import translate
from agentkit.models.status import Status
from agentkit.models.streaming import Words
from agentkit.run import Run
from agentkit.run.listeners import Listener
from agentkit.views.markup import for_a_terminal
from agentkit.views.wording import labelled_words


def events_with_status(run: Run) -> Iterator[Event]:
    """Yield the run's events. Between them, show the model's status if a person can see it."""
    if not sys.stderr.isatty():
        yield from run
        return
    line = StatusLine()
    run.listeners.view = Listener(line.show_words, line.show_status)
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

    def show_status(self, _scope: str, token: str) -> None:
        if isinstance(token, Status):
            text = translate(token.message)
            while _width(text) > _columns():
                text = text[:-1]
            self._show(text)

    def show_words(self, words: Words) -> None:
        """Show as many of the latest words as fit on the line."""
        text = labelled_words(words.kind, words.so_far)[-_columns() :]
        text = " ".join(for_a_terminal(text).split())
        while _width(text) > _columns():
            text = text[1:]
        self._show(text)

    def _show(self, text: str) -> None:
        with self._lock:
            if self._is_shown:
                self._draw(text)

    def _draw(self, text: str) -> None:
        """Write over the line. This uses no escape codes, which old Windows consoles lack."""
        if text or self._width:
            print(f"\r{' ' * self._width}\r{text}", end="", file=sys.stderr, flush=True)
        self._width = _width(text)


def _columns() -> int:
    return shutil.get_terminal_size().columns - 1  # a line that wraps cannot be erased


def _width(text: str) -> int:
    """Count the columns of a text, in which a Chinese character takes two."""
    return sum(1 if character.isascii() else 2 for character in text)
