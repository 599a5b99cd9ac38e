"""Start a worker, send it requests, and end it when it takes too much time, memory or output."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Protocol

import psutil
from pydantic import ValidationError

from agentkit.core import Phrase
from agentkit.marking.messages import MARKER, Message

POLL_SECONDS = 0.05
POLLS_PER_SEARCH = 10  # Looking for new child processes is slow, since it reads every process.
MAX_REPLY_BYTES = 5_000_000  # for all that a worker writes in answer to one request
MAX_COMPLAINT_LENGTH = 1000


@dataclass(frozen=True)
class Limits:
    seconds: int  # for a notebook, with its checks
    megabytes: int

    @property
    def cell_seconds(self) -> int:
        return max(1, self.seconds // 4)


class Launch(NamedTuple):
    command: list[str]
    folder: Path
    environment: dict[str, str]


class Launcher(Protocol):
    def launch(self, limits: Limits, scratch: Path) -> Launch:
        """Say how a worker is started: in the sandbox, or without it."""


class WorkerEnded(Exception):
    """The worker is gone. The message says why."""


class Worker:
    def __init__(self, process: "subprocess.Popen[bytes]", limits: Limits) -> None:
        self.statement = 0  # the position in its cell of the statement that is running
        self.complaint = ""  # what Deno or Python itself has printed
        self._process = process
        self._limits = limits
        self._deadline = time.monotonic() + limits.seconds
        self._seconds = float(limits.seconds)
        self._why_it_ended = Phrase("It crashed Python.")

    def ask(self, method: str, seconds: float, **arguments: object) -> Message:
        """Send a request, and return the reply. Raise WorkerEnded if none comes in time."""
        assert self._process.stdin and self._process.stdout
        self.statement = 0
        self._deadline, self._seconds = time.monotonic() + seconds, seconds
        request = {"method": method, "arguments": arguments, "seconds": seconds}
        with suppress(OSError):  # If the worker has ended, reading will find that out.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        bytes_left = MAX_REPLY_BYTES
        while line := self._process.stdout.readline(bytes_left):
            bytes_left -= len(line)
            if not bytes_left:
                raise WorkerEnded(Phrase("It wrote more output than marking allows."))
            message = self._parse(line.decode("utf-8", "replace"))
            if message and not message.statement:
                return message
            if message:
                self.statement = message.statement
        raise WorkerEnded(self._why_it_ended)

    def _parse(self, line: str) -> Message | None:
        if not line.startswith(MARKER):
            self.complaint = (self.complaint + line)[:MAX_COMPLAINT_LENGTH]
            return None
        try:
            return Message.model_validate_json(line.removeprefix(MARKER))
        except ValidationError:  # as when the worker was ended in the middle of a line
            raise WorkerEnded(self._why_it_ended) from None

    def watch(self, is_over: threading.Event, stop: threading.Event) -> None:
        """Enforce the limits. At the end, kill the worker and every process that it started."""
        family: set[psutil.Process] = set()
        with suppress(psutil.Error):
            family.add(psutil.Process(self._process.pid))
        for poll in count():
            if is_over.wait(POLL_SECONDS) or stop.is_set() or self._process.poll() is not None:
                break
            if poll % POLLS_PER_SEARCH == 0:
                family = _with_descendants(family)
            if time.monotonic() > self._deadline:
                self._why_it_ended = Phrase(
                    "It was stopped after {seconds} seconds. Does a loop never end?",
                    seconds=round(self._seconds),
                )
                break
            if sum(map(_memory_of, family)) > self._limits.megabytes * 10**6:
                self._why_it_ended = Phrase(
                    "It used over {megabytes} MB of memory.", megabytes=self._limits.megabytes
                )
                break
        for member in _with_descendants(family):
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":  # This also finds a child whose parent has crashed.
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)


def _with_descendants(family: set[psutil.Process]) -> set[psutil.Process]:
    living = set()
    for member in family:
        with suppress(psutil.Error):
            living |= {member, *member.children(recursive=True)}
    return living


def _memory_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_info()
        return int(max(memory.rss, getattr(memory, "private", 0)))  # Windows counts paged memory.
    return 0


@contextmanager
def fresh_worker(launcher: Launcher, limits: Limits, stop: threading.Event) -> Iterator[Worker]:
    """Start a worker. It ends early if `stop` is set."""
    # In a group of its own, the worker gets no Ctrl-C, which would look like a student's crash.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        launch = launcher.launch(limits, Path(scratch))
        process = subprocess.Popen(
            launch.command,
            cwd=launch.folder,
            env=launch.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=flags,
        )
        worker = Worker(process, limits)
        is_over = threading.Event()
        watcher = threading.Thread(target=worker.watch, args=(is_over, stop))
        watcher.start()
        try:
            yield worker
        finally:
            is_over.set()
            watcher.join()
            with suppress(OSError), process:  # This closes the pipes, and waits for the process.
                pass
