"""Threads for I/O. Not a ThreadPoolExecutor: one tool that hangs would keep Python from exiting."""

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

MOST_IDLE = 8
_idle: list[Inbox] = []  # starting a thread costs more than all else in a step, so a few are kept
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child process has none of them


def in_background(function: Callable[[], T]) -> Future[T]:
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = Inbox()
        Thread(target=_work, args=[inbox], daemon=True).start()
    future: Future[T] = Future()
    # In the caller's context, by which Jupyter knows under which cell to print.
    inbox.put((partial(copy_context().run, function), future))
    return future


def _work(inbox: Inbox) -> None:
    while True:
        _settle(*inbox.get())
        if len(_idle) >= MOST_IDLE:
            return
        _idle.append(inbox)


def _settle(function: Callable[[], Any], future: Future[Any]) -> None:
    try:
        future.set_result(function())
    except BaseException as error:
        future.set_exception(error)
