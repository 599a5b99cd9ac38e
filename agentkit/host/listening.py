"""What a server needs from this computer, so that a whole class can use it on any system."""

import asyncio
import socket
import sys
from contextlib import suppress
from typing import Any

OPEN_FILES = 10_240  # the most that macOS grants; each connection takes one


def prepare_to_serve() -> None:
    """Prepare for many connections. Call this in a server's event loop, before it starts."""
    _allow_more_open_files()
    if proactor := getattr(asyncio.get_running_loop(), "_proactor", None):  # as on Windows
        survive_failed_accepts(proactor)


def survive_failed_accepts(proactor: Any) -> None:
    """Keep listening after a client drops out while it connects.

    Windows' event loop would close the listening socket for good (CPython issue 93821).
    """
    accept_once = proactor.accept

    async def accept(listener: socket.socket) -> Any:
        while True:
            try:
                return await accept_once(listener)
            except OSError:
                if listener.fileno() == -1:  # the server has closed it
                    raise
                await asyncio.sleep(0.01)

    proactor.accept = lambda listener: asyncio.ensure_future(accept(listener))


def is_port_free(port: int) -> bool:
    """Say whether no server has this port, on loopback or on all addresses.

    Windows and macOS let a second server take 127.0.0.1 while the first listens on 0.0.0.0. The
    second would then get the teacher's requests, so both addresses are tried.
    """
    for address in ("0.0.0.0", "127.0.0.1"):
        with socket.socket() as probe:
            if sys.platform != "win32":  # there, this option would allow sharing the port
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((address, port))
            except OSError:
                return False
    return True


def _allow_more_open_files() -> None:
    """Raise the limit on open files, which is only 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
