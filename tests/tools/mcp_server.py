"""An MCP server that misbehaves on request. With a port as its argument, it serves HTTP."""

import os
import sys
import time
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations

server = MCPServer("desk")
read_only = server.tool(annotations=ToolAnnotations(read_only_hint=True))


@read_only
def echo(text: str, times: int = 1) -> str:
    return text * times


@read_only
def whoami() -> dict:
    return {"pid": os.getpid(), "environment": dict(os.environ)}


@read_only
def weather() -> CallToolResult:
    text = TextContent(type="text", text="Here is the weather.")
    return CallToolResult(content=[text], structured_content={"degrees": 12})


@server.tool()
def stamp(text: str) -> str:
    return f"stamped {text}"


@server.tool()
def die() -> str:
    print("out of ink", file=sys.stderr, flush=True)
    os._exit(1)


@read_only
def stall() -> str:
    Path("stalling").touch()
    time.sleep(60)
    return "late"


if sys.argv[1:]:
    server.run("streamable-http", port=int(sys.argv[1]))
else:
    server.run()
