"""A mistake on the command line, a word on progress, and an order to end."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agentkit.core import PatternError
from agentkit.core.phrase import message_of
from agentkit.host.keys import hide_keys
from agentkit.host.language import translate
from agentkit.views.terminal import printable


class UsageError(Exception):
    """The command line is wrong. The message says how."""


def tell(message: str | BaseException) -> None:
    """Print a Phrase, an exception or other text on standard error, in the user's language."""
    print(printable(hide_keys(translate(message))), file=sys.stderr, flush=True)


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except (ValueError, PatternError) as error:
        raise UsageError(message_of(error)) from None


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Tidy up when we are told to end, or the terminal closes. By default we would end at once."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        if before[number] != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
