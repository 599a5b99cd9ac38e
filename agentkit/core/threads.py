"""Run slow work, such as a model's reply or a tool, on another thread if there are threads.

Python in a browser cannot start one. There the same work runs inline, before the call returns.
This is no ThreadPoolExecutor, because one tool that hangs would keep Python from exiting.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

# Starting a thread costs more than everything else in a step, so a few are kept for reuse.
MAX_IDLE_THREADS = 8
_idle_threads: list[Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_threads.clear)  # a child process has no threads


def in_background(function: Callable[[], T]) -> Future[T]:
    """Call the function on another thread or, if none can be started, on this one."""
    future: Future[T] = Future()
    if inbox := _take_thread():
        # The caller's context tells Jupyter under which cell the function's output belongs.
        inbox.put((partial(copy_context().run, function), future))
    else:
        _call(function, future)
    return future


def start_thread(function: Callable[[], object]) -> bool:
    """Start a thread for work that cannot be done inline. Return False if there are no threads."""
    try:
        Thread(target=function, daemon=True).start()
    except RuntimeError:
        return False
    return True


def _take_thread() -> Inbox | None:
    """Return the inbox of an idle thread or of a new one, or None if there are no threads."""
    try:
        return _idle_threads.pop()
    except IndexError:
        inbox = Inbox()
        return inbox if start_thread(partial(_work, inbox)) else None


def _work(inbox: Inbox) -> None:
    while True:
        _call(*inbox.get())
        if len(_idle_threads) >= MAX_IDLE_THREADS:
            return
        _idle_threads.append(inbox)


def _call(function: Callable[[], Any], future: Future[Any]) -> None:
    try:
        future.set_result(function())
    except BaseException as error:
        future.set_exception(error)
