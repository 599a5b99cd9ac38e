"""Work out why a request to an MCP server failed, and whether the server may have acted on it."""

from dataclasses import dataclass, field

import anyio
import httpx2
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError

from agentkit.core import Json, Phrase
from agentkit.tools.mcp.servers import MAX_MESSAGE_BYTES, McpError

# The error code for a message on a command's pipes that is over our limit.
TOO_LARGE_CODE = -31413  # outside the range that JSON-RPC reserves


class ResponseTooLarge(httpx2.ReadError):
    """The body of an HTTP response is over our limit."""


@dataclass
class Attempt:
    """What was sent and received during one attempt to connect, or to call a tool."""

    traffic: list[Json] = field(default_factory=list)
    http_errors: list[httpx2.Response] = field(default_factory=list)

    def never_reached_the_tool(self, error: Exception) -> bool:
        was_not_sent = not self.traffic or isinstance(error.__cause__, httpx2.ConnectError)
        return was_not_sent or any(_has_lost_the_session(reply) for reply in self.http_errors)

    def was_refused(self, error: Exception) -> bool:
        """Say whether the server itself answered with an error, so that the outcome is known."""
        has_answered = any("error" in item["message"] for item in self.traffic)
        has_crashed = any(reply.status_code >= 500 for reply in self.http_errors)
        is_from_the_server = type(error) is MCPError and not _is_too_large(error)
        return is_from_the_server and has_answered and not has_crashed

    def explain(self, error: BaseException, server: str, timeout: float) -> Phrase:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if _is_too_large(error):
            return Phrase(
                "The MCP server {server} sent a message over the limit of {megabytes} MB.",
                server=server,
                megabytes=MAX_MESSAGE_BYTES // 10**6,
            )
        if self.http_errors and self.http_errors[-1].status_code in (401, 403):
            return Phrase(
                "The MCP server {server} refused access: it needs a key or token in its headers.",
                server=server,
            )
        if isinstance(error, TimeoutError | RequestTimeoutError):
            return Phrase(
                "The MCP server {server} gave no answer in {seconds} s.",
                server=server,
                seconds=f"{timeout:g}",
            )
        if isinstance(error, FileNotFoundError):
            return Phrase(
                "The MCP server {server} cannot be started: there is no such program.",
                server=server,
            )
        if isinstance(error, ConnectionClosedError | anyio.ClosedResourceError):
            return Phrase(
                "The MCP server {server} has stopped, or cannot be reached.", server=server
            )
        cause = error if isinstance(error, McpError) else str(error).rstrip(".")
        return Phrase(
            "The MCP server {server} failed: {cause}.",
            server=server,
            cause=cause or type(error).__name__,
        )


def _has_lost_the_session(response: httpx2.Response) -> bool:
    """Recognise a restarted server. It should answer 404, but many answer 400."""
    return response.status_code in (400, 404) and "mcp-session-id" in response.request.headers


def _is_too_large(error: BaseException) -> bool:
    if isinstance(error, MCPError) and error.code == TOO_LARGE_CODE:
        return True
    if isinstance(error, ResponseTooLarge) or isinstance(error.__cause__, ResponseTooLarge):
        return True
    # The SDK limits the events of a stream. Its error has no type of its own, but names the limit.
    return str(MAX_MESSAGE_BYTES) in f"{error} {error.__cause__}"
