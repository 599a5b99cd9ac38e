"""A fresh kernel that is limited in time and memory, and has none of the teacher's settings."""

import logging
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from agentkit.core.phrase import Phrase

POLL_SECONDS = 0.2
# A kernel inherits only these variables. Python needs the last four on Windows.
INHERITED = ("PATH", "PYTHONPATH", "LANG", "LC_ALL", "SYSTEMROOT", "COMSPEC", "PATHEXT", "WINDIR")
OWN_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
OFFLINE = ("AGENTKIT_RECORDED_ONLY", "HF_HUB_OFFLINE", "PIP_NO_INDEX", "UV_OFFLINE")
_QUIET = logging.getLogger("agentkit.marking.kernel")  # A student's errors go in the sheet.
_QUIET.disabled = True


@dataclass(frozen=True)
class Limits:
    seconds: int  # for a notebook, with its checks
    megabytes: int

    @property
    def cell_seconds(self) -> int:
        return max(1, self.seconds // 4)


class KernelEnded(Exception):
    """The kernel is gone. The message says why."""


class _Client(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> None:
        """Keep only the errors, since a loop may print without end."""
        if msg["msg_type"] == "error":
            cell.outputs[:] = [msg["content"]]
        elif msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)


class Kernel:
    def __init__(self, client: _Client, limits: Limits) -> None:
        self._client = client
        self._limits = limits
        self._why_it_ended = Phrase("It crashed Python.")

    def run(self, code: str, is_setup: bool = False) -> str:
        """Run one cell, and return what went wrong, or an empty text.

        Our own setup may take longer than a cell, since imports are slow on a busy computer.
        """
        limit = self._limits.seconds if is_setup else self._limits.cell_seconds
        self._client.timeout = limit
        cell = new_code_cell(code)  # type: ignore[no-untyped-call]
        self._client.nb.cells[:] = [cell]
        began = time.monotonic()
        try:
            self._client.execute_cell(cell, 0)
        except DeadKernelError:
            raise KernelEnded(self._why_it_ended) from None
        if time.monotonic() - began >= limit:
            return Phrase(
                "It was stopped after {seconds} seconds. Does a loop never end?",
                seconds=limit,
            )
        return "".join(f"{error['ename']}: {error['evalue']}"[:300] for error in cell.outputs)

    def watch(
        self, process: psutil.Process, is_over: threading.Event, stop: threading.Event
    ) -> None:
        """Enforce the limits. At the end, kill the kernel and every process that it started."""
        deadline = time.monotonic() + self._limits.seconds
        family = {process}
        while not (is_over.wait(POLL_SECONDS) or stop.is_set()):
            family = _living(family)
            if time.monotonic() > deadline:
                self._why_it_ended = Phrase(
                    "It ran for over {seconds} seconds.", seconds=self._limits.seconds
                )
                break
            if sum(map(_memory_of, family)) > self._limits.megabytes * 10**6:
                self._why_it_ended = Phrase(
                    "It used over {megabytes} MB of memory.", megabytes=self._limits.megabytes
                )
                break
        for member in _living(family):
            with suppress(psutil.Error):
                member.kill()


def _living(family: set[psutil.Process]) -> set[psutil.Process]:
    """Return the processes that are still alive, with all their descendants."""
    living = set()
    for member in family:
        with suppress(psutil.Error):
            living |= {member, *member.children(recursive=True)}
    return living


def _memory_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


@contextmanager
def fresh_kernel(
    folder: Path, home: Path, limits: Limits, stop: threading.Event
) -> Iterator[Kernel]:
    """Start a kernel in `folder`, with its own files in `home`. It ends early if `stop` is set."""
    env = {name: os.environ[name] for name in INHERITED if name in os.environ}
    env |= dict.fromkeys([*OWN_FOLDERS, "AGENTKIT_HOME"], str(home)) | dict.fromkeys(OFFLINE, "1")
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # so that it runs this same Python
        transport_encryption="auto",
        log=_QUIET,
    )
    client = _Client(
        new_notebook(),  # type: ignore[no-untyped-call]
        manager,
        interrupt_on_timeout=True,
        allow_errors=True,
        shutdown_kernel="immediate",
        log=_QUIET,
    )
    kernel = Kernel(client, limits)
    is_over = threading.Event()
    with client.setup_kernel(
        cwd=str(folder),
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cleanup_kc=True,
    ):
        process = psutil.Process(manager.provisioner.pid)  # type: ignore[union-attr]
        watcher = threading.Thread(target=kernel.watch, args=(process, is_over, stop))
        watcher.start()
        try:
            yield kernel
        finally:
            is_over.set()
            watcher.join()
