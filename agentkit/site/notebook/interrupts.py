"""Make Stop work in a cell that loops or sleeps. worker.js sends the signal."""

import signal
import traceback
from types import FrameType
from typing import Any


def allow_interrupts(shell: Any) -> None:
    def interrupt(number: int, frame: FrameType | None) -> None:
        # Anywhere else, as in the event loop, an exception would leave the kernel stuck.
        callers = traceback.walk_stack(frame)
        if any(caller.f_globals is shell.user_global_ns for caller, _ in callers):
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
