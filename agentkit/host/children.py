"""Make the processes that we start end with us, even if we are killed.

A killed process cannot clean up. So each child gets a guard: a small process that runs this file,
and waits on a pipe from us. The system closes that pipe when we end, however we end.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SECONDS_TO_END = 2


@contextmanager
def ended_with_parent(pid: int) -> Iterator[None]:
    """End the process `pid` and its descendants when the block ends, or when we are killed."""
    import psutil

    start_time = 0.0
    with suppress(psutil.Error):  # ids are reused, and the start time tells two processes apart
        start_time = psutil.Process(pid).create_time()
    with subprocess.Popen(
        [sys.executable, "-P", __file__, str(pid), str(start_time)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # so that it outlives a closed terminal
        creationflags=detached_process_flags(),
    ) as guard:
        try:
            yield
        finally:
            _end_process_tree(pid, start_time)
            guard.kill()


def detached_process_flags() -> int:
    """Return the flags that keep Ctrl-C and a closed window away from a process on Windows."""
    if sys.platform == "win32":
        return subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        return 0


def _end_process_tree(pid: int, start_time: float) -> None:
    import psutil

    processes = []
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        if abs(parent.create_time() - start_time) > 1:  # another process has this id now
            return
        processes = [parent, *parent.children(recursive=True)]
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for member in processes:
            with suppress(psutil.Error):
                end(member)
        _, processes = psutil.wait_procs(processes, SECONDS_TO_END)  # those that are still alive
    if sys.platform != "win32":  # its process group may still hold children whose parent has gone
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.buffer.read()  # this returns when the pipe closes
    _end_process_tree(int(sys.argv[1]), float(sys.argv[2]))
