"""Break out of a student's loop that never ends, and say at which line it was.

Python calls a trace function before each line that it runs, and an exception which that function
raises appears at the line. This needs no second thread, so it works in a browser too.
"""

import contextlib
import dis
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from agentkit.core import PatternError, Phrase
from agentkit.host import browser

BUSY_SECONDS = 10.0  # of processor time, so that waiting for a slow server is not counted
CHECK_INTERVAL = 0.2  # in seconds
STOP_GRACE = 1.0  # for how many seconds code may run before Stop breaks into it
_LIBRARY_FOLDERS = [
    str(Path(__file__).parents[1]),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
]
# The watchdog must not interrupt itself. In a browser, contextlib's `__file__` is not its source.
_OWN_FILES = (__file__, contextlib.contextmanager.__code__.co_filename)


class Stuck(PatternError):
    """The code ran for too long without yielding or returning."""


@dataclass
class _Watch:
    busy_seconds_left: float
    is_stopped: Callable[[], bool]
    began: float = field(default_factory=time.monotonic)
    next_check: float = field(default_factory=lambda: time.monotonic() + CHECK_INTERVAL)
    processor_time: float = field(default_factory=browser.busy_seconds)
    has_expired: bool = False

    def is_time_to_break(self, frame: FrameType) -> bool:
        now = time.monotonic()
        if not self.has_expired and now >= self.next_check:
            self.next_check = now + CHECK_INTERVAL
            before, self.processor_time = self.processor_time, browser.busy_seconds()
            if not _is_importing(frame):  # an import may be slow, and must not be left half done
                self.busy_seconds_left -= self.processor_time - before
                ignores_stop = self.is_stopped() and now - self.began > STOP_GRACE
                self.has_expired = self.busy_seconds_left < 0 or ignores_stop
        return self.has_expired


class _Break(BaseException):
    """Interrupts the loop. It is not an Exception, so `except Exception` does not catch it."""

    def __del__(self) -> None:
        # A bare `except:` does catch it. Python stopped tracing when it was raised, so start again.
        if any(watch.has_expired for watch in _this_thread.watches):
            frame = sys._getframe().f_back
            if frame and is_user_code(frame.f_code.co_filename):
                frame.f_trace = _on_line
            sys.settrace(_on_call)


@dataclass
class _DiscardBreaks:
    """Discard a `_Break` that was raised inside a finalizer, such as a `__del__` method.

    Python gives such an exception to `sys.unraisablehook`, and pytest's hook keeps it. Tracing
    starts again only when the `_Break` is freed, so the loop would then never be stopped.
    """

    earlier_hook: Callable[[Any], object]

    def __call__(self, report: Any) -> None:
        if not isinstance(report.exc_value, _Break):
            self.earlier_hook(report)


class _ThisThread(threading.local):
    # A ContextVar would be unsafe: Python 3.11 can crash if a trace function reads one
    # while that variable is being reset.
    watches: tuple[_Watch, ...] = ()


_this_thread = _ThisThread()


@contextlib.contextmanager
def watchdog(busy_seconds: float, is_stopped: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Raise Stuck in a student's code once it has been busy for this long, or has been stopped."""
    if sys.gettrace() not in (None, _on_call):  # a debugger is tracing, and must not be disturbed
        yield
        return
    watch = _Watch(busy_seconds, is_stopped)
    outer_trace = sys.gettrace()
    outer_watches = _this_thread.watches
    _this_thread.watches = (*outer_watches, watch)
    sys.settrace(_on_call)
    try:
        yield
    except _Break as error:
        if not watch.has_expired:  # an outer watchdog raised it
            raise
        raise Stuck(_describe(error)) from None
    finally:
        _this_thread.watches = outer_watches
        if sys.gettrace() in (None, _on_call):  # unless `breakpoint()` has started a debugger
            sys.settrace(outer_trace)


def _on_call(frame: FrameType, event: str, argument: Any) -> Any:
    """Trace each line of a student's function. In a library, check the time only at each call."""
    if not is_user_code(frame.f_code.co_filename):
        if frame.f_code.co_filename not in _OWN_FILES:
            _break_if_it_is_time(frame)
        return None
    # Python 3.11 reports no new line in `while True: pass`, so there each instruction is traced.
    frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
    return _on_line


def _on_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event in ("line", "opcode"):
        _break_if_it_is_time(frame)
    return _on_line


def _break_if_it_is_time(frame: FrameType) -> None:
    for watch in _this_thread.watches:
        if watch.is_time_to_break(frame):
            if not isinstance(sys.unraisablehook, _DiscardBreaks):
                sys.unraisablehook = _DiscardBreaks(sys.unraisablehook)
            raise _Break


def _is_importing(frame: FrameType) -> bool:
    callers = traceback.walk_stack(frame)
    return any(each.f_code.co_filename.startswith("<frozen importlib") for each, _ in callers)


@lru_cache(maxsize=256)
def _jumps_to_itself(code: CodeType) -> bool:
    instructions = dis.get_instructions(code)
    return any("JUMP" in each.opname and each.argval == each.offset for each in instructions)


@lru_cache(maxsize=4096)
def is_user_code(file: str) -> bool:
    """Say whether a source file is a user's own, and not part of agentkit, Python or a library."""
    if file.startswith("<frozen "):
        return False
    return not any(Path(file).is_relative_to(folder) for folder in _LIBRARY_FOLDERS)


def _describe(error: BaseException) -> Phrase:
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if frame.filename not in _OWN_FILES]
    users = [frame for frame in frames if is_user_code(frame.filename)]
    # A dataclass's generated methods look like a user's code, but have no source to show.
    with_source = [frame for frame in users if frame.line]
    last = (with_source or users or frames)[-1]
    return Phrase(
        "{function}() is stuck at line {line}. "
        "It went on without a `yield` or a `return`. Does a loop never end?",
        function=last.name,
        line=f"{last.lineno}: `{last.line}`" if last.line else last.lineno,
    )
