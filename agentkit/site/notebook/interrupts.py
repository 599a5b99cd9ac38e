"""Make Stop work in a cell that loops or sleeps. worker.js sends the signal."""

import signal
import time
import traceback
from inspect import unwrap
from types import FrameType
from typing import Any

SLEEP_SLICE_SECONDS = 0.01


def allow_interrupts(shell: Any) -> None:
    def interrupt(number: int, frame: FrameType | None) -> None:
        # Anywhere else, as in the event loop, an exception would leave the kernel stuck.
        callers = traceback.walk_stack(frame)
        if any(caller.f_globals is shell.user_global_ns for caller, _ in callers):
            raise KeyboardInterrupt

    plain_sleep = unwrap(time.sleep)  # Pyodide's own sleep waits in the event loop

    def sleep(seconds: float) -> None:
        end = time.monotonic() + seconds
        while (seconds_left := end - time.monotonic()) > 0:
            plain_sleep(min(seconds_left, SLEEP_SLICE_SECONDS))

    signal.signal(signal.SIGINT, interrupt)
    time.sleep = sleep  # type: ignore[assignment]
