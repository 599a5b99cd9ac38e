"""Break out of a student's loop that never ends, and say at which line it was.

Python calls a trace function before each line that it runs, and an exception which that function
raises appears at the line. This needs no second thread, so it works in a browser too.
"""

import dis
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from agentkit.core import PatternError, Phrase

BUSY_SECONDS = 10.0  # of processor time, so that waiting for a slow server is not counted
CHECK_INTERVAL = 0.2  # in seconds
_LIBRARY_FOLDERS = [
    str(Path(__file__).parents[1]),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
]


class Stuck(PatternError):
    """The code ran for too long without yielding or returning."""


@dataclass
class _Watch:
    busy_seconds_left: float
    is_stopped: Callable[[], bool]
    next_check: float = field(default_factory=lambda: time.monotonic() + CHECK_INTERVAL)
    processor_time: float = field(default_factory=time.process_time)
    has_expired: bool = False

    def is_time_to_break(self) -> bool:
        if not self.has_expired and time.monotonic() >= self.next_check:
            self.next_check = time.monotonic() + CHECK_INTERVAL
            before, self.processor_time = self.processor_time, time.process_time()
            # One slow line, such as an import, is not a loop. It counts for a second at most.
            self.busy_seconds_left -= min(self.processor_time - before, 1.0)
            self.has_expired = self.busy_seconds_left < 0 or self.is_stopped()
        return self.has_expired


class _Break(BaseException):
    """This is no Exception, so that a student's `except Exception` does not catch it."""

    def __del__(self) -> None:
        # A bare `except:` does catch it. Python stopped tracing when it was raised, so start again.
        if any(watch.has_expired for watch in _watches.get()):
            sys.settrace(_on_call)
            frame = sys._getframe().f_back
            if frame and is_user_code(frame.f_code.co_filename):
                frame.f_trace = _on_line


_watches = ContextVar[tuple[_Watch, ...]]("watches", default=())


@contextmanager
def watchdog(busy_seconds: float, is_stopped: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Raise Stuck in a student's code once it has been busy for this long, or has been stopped."""
    if sys.gettrace() not in (None, _on_call):  # a debugger is tracing, and must not be disturbed
        yield
        return
    watch, outer_trace = _Watch(busy_seconds, is_stopped), sys.gettrace()
    token = _watches.set((*_watches.get(), watch))
    sys.settrace(_on_call)
    try:
        yield
    except _Break as error:
        if not watch.has_expired:  # an outer watchdog raised it
            raise
        raise Stuck(_describe(error)) from None
    finally:
        _watches.reset(token)
        if sys.gettrace() in (None, _on_call):  # unless `breakpoint()` has started a debugger
            sys.settrace(outer_trace)


def _on_call(frame: FrameType, event: str, argument: Any) -> Any:
    """Return the function that traces this call's lines. Only a student's lines are traced."""
    if not is_user_code(frame.f_code.co_filename):
        return None
    # Python 3.11 reports no new line in `while True: pass`, so there each instruction is traced.
    frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
    return _on_line


def _on_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event in ("line", "opcode"):
        for watch in _watches.get():
            if watch.is_time_to_break():
                raise _Break
    return _on_line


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
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if is_user_code(frame.filename)][-1]
    return Phrase(
        "{function}() is stuck at line {line}. "
        "It went on without a `yield` or a `return`. Does a loop never end?",
        function=last.name,
        line=f"{last.lineno}: `{last.line}`" if last.line else last.lineno,
    )
