"""The programs that share a server take turns at it.

Saving a prompt's state takes several requests. If another program's request came between them,
that program's text would be saved. There are two locks: one for the program whose turn it is, and
one for the program that is next. The second keeps a busy program from taking every turn.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from agentkit.core.model import OnToken
from agentkit.models.local.server_files import ServerFiles, is_held
from agentkit.models.status import BUSY

if TYPE_CHECKING:
    from filelock import BaseFileLock

POLL_SECONDS = 0.2
STALLED_SECONDS = 10  # a turn in which the server has no work for this long has stalled


@contextmanager
def next_turn(files: ServerFiles, on_token: OnToken) -> Iterator[bool]:
    """Wait for a turn, and yield True.

    Yield False if the turn before it has stalled, as it does when somebody presses Ctrl-Z. The
    caller may then send its request, but must not save or restore a state.
    """
    waiting, turn = files.waiting_lock(), files.turn_lock()
    try:
        has_turn = _wait_for(waiting, files, on_token) and _wait_for(turn, files, on_token)
        waiting.release()
        yield has_turn
    finally:
        waiting.release()
        turn.release()


@contextmanager
def spare_turn(files: ServerFiles) -> Iterator[bool]:
    """Take a turn and yield True, but only if nobody else has one or waits for one."""
    turn = files.turn_lock()
    try:
        yield not is_anybody_waiting(files) and _try_to_take(turn, 0)
    finally:
        turn.release()


def is_anybody_waiting(files: ServerFiles) -> bool:
    return is_held(files.waiting_lock())


def _wait_for(lock: "BaseFileLock", files: ServerFiles, on_token: OnToken) -> bool:
    status: str = BUSY
    while not _try_to_take(lock, POLL_SECONDS):
        if _has_stalled(files):
            return False
        on_token(status)  # this raises if the user has pressed Stop
        status = ""  # another branch of the same run may have more to report
    return True


def _try_to_take(lock: "BaseFileLock", seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds, poll_interval=0.02)
    except TimeoutError:
        return False
    return True


def _has_stalled(files: ServerFiles) -> bool:
    try:
        return time.time() - files.address.stat().st_mtime > STALLED_SECONDS
    except FileNotFoundError:  # the server was stopped
        return True
