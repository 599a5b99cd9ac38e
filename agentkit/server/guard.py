"""What every request passes first: the right host, the right origin, the token, a bounded body."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.host.network import host_name, is_from_another_site, is_loopback
from agentkit.server.access import is_authorised

MAX_BODY_BYTES = 1_000_000
# A browser cannot send the token when it opens /docs. These hold nothing of anybody's.
OPEN_PATHS = ("/docs", "/openapi.json", "/static-offline-docs/")
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            headers = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else None
            return await JSONResponse({"detail": refusal[1]}, refusal[0], headers)(
                scope, receive, send
            )
        size = 0

        async def receive_bounded() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > MAX_BODY_BYTES:
                raise HTTPException(413, f"The body is over {MAX_BODY_BYTES:,} bytes.")
            return message

        await self.app(scope, receive_bounded, send)

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # Any web page can make a browser call loopback, also under a name of the page's own.
        if not self._token and not is_loopback(host_name(host)):
            return 403, "The Host header names another computer. For that, set AGENTKIT_TOKEN."
        if not self._token and any(name in headers for name in PROXY_HEADERS):
            return 403, "This request came through a proxy. For that, set AGENTKIT_TOKEN."
        if is_from_another_site(origin, host):
            return 403, "The Origin header names another site."
        has_token = is_authorised(headers.get("authorization", ""), self._token)
        if not (has_token or path.startswith(OPEN_PATHS)):
            return 401, "Send the header Authorization: Bearer, with AGENTKIT_TOKEN."
        return None
