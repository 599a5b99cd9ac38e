"""Middleware that checks every request's host, origin and token, and limits its body's size."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.host.network import host_name, is_from_another_site, is_loopback
from agentkit.server.access import is_authorised

MAX_BODY_BYTES = 1_000_000
# A browser cannot send the token when it opens /docs. These paths serve nobody's data.
OPEN_PATHS = ("/docs", "/openapi.json", "/static-offline-docs/")
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            status, reason = refusal
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            response = JSONResponse({"detail": reason}, status, headers)
            return await response(scope, receive, send)
        size = 0

        async def receive_bounded() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY_BYTES:
                raise HTTPException(413, f"The body is over {MAX_BODY_BYTES:,} bytes.")
            return message

        await self.app(scope, receive_bounded, send)

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        """Return the status and the reason if this request must be refused."""
        host = headers.get("host", "").lower()
        # Any web page can make a browser call this computer, even under the page's own host name.
        if not self._token and not is_loopback(host_name(host)):
            return 403, "The Host header names another computer. To allow it, set AGENTKIT_TOKEN."
        if not self._token and any(name in headers for name in PROXY_HEADERS):
            return 403, "This request came through a proxy. To allow it, set AGENTKIT_TOKEN."
        if is_from_another_site(headers.get("origin"), host):
            return 403, "The Origin header names another site."
        has_token = is_authorised(headers.get("authorization", ""), self._token)
        if not (has_token or path.startswith(OPEN_PATHS)):
            return 401, "Send the header Authorization: Bearer, with AGENTKIT_TOKEN."
        return None
