"""Faults of Windows and macOS, each simulated here."""

import asyncio
import errno
import os
import socket
import urllib.request
from asyncio.proactor_events import BaseProactorEventLoop
from contextlib import ExitStack

import pytest

from agentkit import watching
from agentkit.cli.tool_options import mcp_target
from agentkit.host.listening import is_port_free, prepare_to_serve
from agentkit.models import Scripted
from agentkit.page import launch
from tests.cli.test_cli import COMMAND
from tests.daemons import listening
from tests.helpers import free_port


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such limit")
@pytest.mark.parametrize(
    "words", [["app", "--class", "--no-course", "--no-browser"], ["serve"]], ids=str
)
def test_a_full_class_is_served_under_the_open_file_limit_of_macos(words):
    import resource

    def limit_as_on_macos():
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))

    port = free_port()
    server = listening([*COMMAND, *words, "--port", port], port, preexec_fn=limit_as_on_macos)
    with server, ExitStack() as stack:
        address = ("127.0.0.1", port)
        phones = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(300)]
        for phone in reversed(phones):  # the last must be answered while the others stay open
            phone.sendall(b"GET /none HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            assert phone.recv(12).startswith(b"HTTP/1.1 4")


class Proactor:
    """Simulates the part of Windows under asyncio's own loop. Its first client drops out."""

    def __init__(self):
        self.accepts = 0

    def accept(self, listener):
        self.accepts += 1
        future = self.loop.create_future()
        if self.accepts == 1:
            future.set_exception(OSError(errno.EINVAL, "The network name is no longer available"))
        return future

    def set_loop(self, loop):
        self.loop = loop

    def select(self, timeout):
        return []

    def close(self):
        pass


class WindowsLoop(BaseProactorEventLoop):
    def _process_events(self, events):
        pass


@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_failed_accept_does_not_close_the_listening_socket(is_prepared):
    async def serve(listener):
        if is_prepared:
            prepare_to_serve()
        await loop.create_server(asyncio.Protocol, sock=listener)
        await asyncio.sleep(0.1)
        return listener.fileno() != -1 and proactor.accepts == 2

    loop = WindowsLoop(proactor := Proactor())
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        asyncio.Runner(loop_factory=lambda: loop) as runner,
    ):
        assert runner.run(serve(listener)) == is_prepared


def test_a_second_page_cannot_take_the_port_of_a_class(monkeypatch):
    def bind_as_on_windows(self, address):
        """Refuse only the very address that the class has. Linux would refuse loopback too."""
        if address == ("0.0.0.0", port):
            raise OSError(errno.EADDRINUSE, "Address already in use")
        bind(self, address)

    port, bind = free_port(), socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", bind_as_on_windows)
    assert not is_port_free(port)
    with pytest.raises(OSError, match="in use"):
        launch(port, open_browser=False, block=False)


def test_watching_leaves_the_systems_proxy_on(monkeypatch):
    def getproxies():
        """Read the system's settings only if no variable is set, as on Windows and macOS."""
        return urllib.request.getproxies_environment() or {"https": "http://proxy.example:3128"}

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(urllib.request, "getproxies", getproxies)
    with watching(Scripted([])):
        assert getproxies()["https"] == "http://proxy.example:3128"
        assert urllib.request.proxy_bypass_environment("127.0.0.1")
    assert urllib.request.getproxies_environment() == {}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'git-server --repository="C:\My Course"', ["git-server", r"--repository=C:\My Course"]),
        (r'"C:\Program Files\node.exe" D:\a.js', [r"C:\Program Files\node.exe", r"D:\a.js"]),
        (r"serve C:\Users\O'Neil\notes", ["serve", r"C:\Users\O'Neil\notes"]),
    ],
)
def test_a_command_is_split_as_windows_splits_it(command, words):
    assert mcp_target(command, "win32") == words
