"""What every command uses to report its progress, to refuse wrong usage and to end."""

import errno
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agentkit.core import PatternError, Phrase
from agentkit.core.phrase import message_of
from agentkit.host.keys import hide_keys
from agentkit.host.language import translate
from agentkit.views.markup import for_a_terminal


class UsageError(Exception):
    """The command line is wrong. The message says how."""


def tell(message: str | BaseException) -> None:
    """Print a Phrase, an exception or other text on standard error, in the user's language."""
    print(for_a_terminal(hide_keys(translate(message))), file=sys.stderr, flush=True)


def tell_error(message: str | BaseException) -> None:
    tell(f"agentkit: {translate(message)}")


def print_result(message: str) -> None:
    """Print a command's result on standard output, in the user's language."""
    print(for_a_terminal(translate(message)), flush=True)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """Blame the command line for any wrong value that is met inside the `with` block."""
    try:
        yield
    except (ValueError, PatternError) as error:
        raise UsageError(message_of(error)) from None


@contextmanager
def busy_port_as_usage_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise UsageError(Phrase("That port is in use. Choose another with --port.")) from None


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Raise SystemExit when the process is told to end, or when its terminal closes.

    By default Python would end at once, without running any `finally` block.
    """
    if threading.current_thread() is not threading.main_thread():  # only it may set handlers
        yield
        return
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    old_handlers = {number: signal.getsignal(number) for number in signals}
    for number, handler in old_handlers.items():
        if handler != signal.SIG_IGN:  # a signal that is ignored, as under nohup, stays ignored
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)
