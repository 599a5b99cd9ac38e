"""The three ways to an MCP server: a command's pipes, HTTP, or an object in this process."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlsplit

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client._memory import InMemoryTransport
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer

from agentkit.host.keys import remember_key
from agentkit.host.network import is_loopback
from agentkit.tools.mcp.tools import McpError


def transport_to(target: Any, env: dict[str, str], stderr: TextIO) -> Any:
    if isinstance(target, MCPServer):
        return InMemoryTransport(target)
    if isinstance(target, str) and target.lower().startswith(("http://", "https://")):
        return _over_http(target)
    if not (isinstance(target, list | tuple) and target):
        raise McpError(
            "An MCP server is an address that begins with http:// or https://, "
            'or a command as a list of words, such as ["python", "server.py"].'
        )
    for name, value in env.items():
        if any(word in name.upper() for word in ("KEY", "TOKEN", "SECRET", "PASSWORD")):
            remember_key(value)
    program, *words = map(os.fspath, target)
    # The Python that has the SDK, which may not be the one that comes first on the PATH.
    program = sys.executable if program == "python" else program
    return stdio_client(StdioServerParameters(command=program, args=words, env=env), stderr)


def name_of(target: Any) -> str:
    """For messages, so without a path, a query or options, which may hold a key."""
    if isinstance(target, str):
        return urlsplit(target).netloc.rpartition("@")[2]
    if isinstance(target, MCPServer):
        return target.name
    return " ".join(Path(word).name for word in target[:2] if not str(word).startswith("-"))


@asynccontextmanager
async def _over_http(url: str) -> AsyncIterator[Any]:
    is_here = is_loopback(urlsplit(url).hostname or "")  # a proxy would capture even loopback
    async with (
        httpx2.AsyncClient(trust_env=not is_here, timeout=None) as http,  # the caller has a limit
        streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams,
    ):
        yield streams
