"""The transport to a server that is a command, over its standard input and output.

Each line is one JSON message. The SDK has such a transport too, but that one reads a line of any
length, and its server keeps running if our process is killed.
"""

import io
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import IO, Any

import anyio
from anyio.to_thread import run_sync
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp.types import ErrorData, JSONRPCError, jsonrpc_message_adapter

from agentkit.host.children import detached_process_flags, ended_with_parent
from agentkit.host.language import gettext
from agentkit.tools.mcp.failures import TOO_LARGE_CODE
from agentkit.tools.mcp.servers import MAX_MESSAGE_BYTES, Server

SECONDS_TO_END = 2


@asynccontextmanager
async def over_pipes(server: Server, stderr: IO[str]) -> AsyncIterator[Any]:
    """Start the server, and give the two streams that the SDK reads from and writes to."""
    to_client, incoming = anyio.create_memory_object_stream[Any]()
    outgoing, from_client = anyio.create_memory_object_stream[Any]()
    unanswered: set[Any] = set()  # the ids of our requests
    with (
        _server_process(server, stderr) as (stdin, stdout),
        to_client,
        incoming,
        outgoing,
        from_client,
    ):

        async def write() -> None:
            async for item in from_client:
                if hasattr(item.message, "method") and hasattr(item.message, "id"):
                    unanswered.add(item.message.id)
                line = item.message.model_dump_json(by_alias=True, exclude_unset=True)
                with suppress(OSError, ValueError):  # the server has ended, as `read` will find
                    await run_sync(_write_line, stdin, line, abandon_on_cancel=True)

        async def read() -> None:
            messages = _read_messages(stdout, server.name, unanswered)
            with to_client, suppress(anyio.BrokenResourceError):
                while message := await run_sync(next, messages, None, abandon_on_cancel=True):
                    await to_client.send(SessionMessage(message))

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(write)
            tasks.start_soon(read)
            yield incoming, outgoing
            tasks.cancel_scope.cancel()


@contextmanager
def _server_process(server: Server, stderr: IO[str]) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    program, *arguments = map(os.fspath, server.target)
    environment = get_default_environment() | server.env
    if program == "python":  # our own Python has the SDK, and the first on the PATH may not
        program = sys.executable
    program = shutil.which(program, path=environment.get("PATH")) or program  # finds npx.cmd
    process = subprocess.Popen(
        [program, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        bufsize=0,
        env=environment,
        cwd=server.folder,
        start_new_session=True,
        creationflags=detached_process_flags(),
    )
    assert process.stdin and process.stdout
    with ended_with_parent(process.pid):
        try:
            yield process.stdin, process.stdout
        finally:
            process.stdin.close()  # the protocol's way to ask a server to end
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_END)
    process.wait()


def _write_line(stdin: IO[bytes], line: str) -> None:
    data = f"{line}\n".encode()
    while data:  # one write may take only a part of it
        written = stdin.write(data)
        data = data[written:]


def _read_messages(stdout: Any, name: str, unanswered: set[Any]) -> Iterator[Any]:
    """Read the server's messages, and skip any other lines that it prints."""
    has_warned = False
    with io.BufferedReader(stdout) as lines:
        while line := lines.readline(MAX_MESSAGE_BYTES + 1):
            if len(line) > MAX_MESSAGE_BYTES:
                # Its id was not read, so it may have been the answer to any open request.
                while unanswered:
                    error = ErrorData(code=TOO_LARGE_CODE, message="Message too large")
                    yield JSONRPCError(jsonrpc="2.0", id=unanswered.pop(), error=error)
                while line and not line.endswith(b"\n"):  # skip the rest of the line
                    line = lines.readline(MAX_MESSAGE_BYTES)
                continue
            text = line.decode(errors="replace").strip().removeprefix("\ufeff")
            try:
                message = jsonrpc_message_adapter.validate_json(text, by_name=False)
            except ValueError:
                if text and not has_warned:
                    has_warned = True
                    _warn_of_other_lines(name)
                continue
            if not hasattr(message, "method"):
                unanswered.discard(message.id)
            yield message


def _warn_of_other_lines(server: str) -> None:
    warning = gettext(
        "The MCP server {server} prints lines that are not messages. They are ignored.",
        server=server,
    )
    logging.getLogger("agentkit").warning(warning)
