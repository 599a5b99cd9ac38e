"""What every request to the page passes first: who it is from, and whether its path is ours."""

import re
import secrets

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.classroom.classroom import CLOSED, Classroom, hash_token, is_same
from agentkit.classroom.joining import join_page
from agentkit.host.network import host_name, is_from_another_site, is_loopback
from agentkit.page.serving import gradio_internals as gradio
from agentkit.page.serving.hub import HubRoute
from agentkit.page.state.loading import MAX_UPLOAD_BYTES

OURS = re.compile(r"/(|ak/[\w.]+)")
MAX_BODY_BYTES = MAX_UPLOAD_BYTES * 3 // 2  # a file comes in base64
ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
COOKIE_SECONDS = 12 * 3600
VISITOR, VISITOR_SECONDS = "agentkit-visitor", 365 * 86_400  # the cookie that finds one's memory


class AccessControl:
    def __init__(
        self, app: ASGIApp, classroom: Classroom | None, hub: HubRoute | None = None
    ) -> None:
        self.app, self._classroom, self._hub = app, classroom, hub

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = ONLY_THIS_SERVER
                is_fixed = (
                    scope["path"].startswith(gradio.FIXED_ASSETS) and message["status"] == 200
                )
                headers["Cache-Control"] = "max-age=604800, immutable" if is_fixed else "no-cache"
                if scope["path"] == "/" and VISITOR not in Request(scope).cookies:
                    cookie = f"{VISITOR}={secrets.token_hex(16)}; Max-Age={VISITOR_SECONDS}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        answer = self._answer(Request(scope))
        if self._classroom and isinstance(answer, RedirectResponse):  # somebody has just joined
            await run_in_threadpool(self._classroom.save)
        await (answer or self.app)(scope, receive, send_with_headers)

    def _answer(self, request: Request) -> Response | None:
        """None lets it in, with its seat noted: a student's, or None for the page's owner."""
        path, headers = request.scope["path"], request.headers
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # Any web page can make a browser call loopback, also under a name of the page's own.
        if not (self._classroom or self._hub) and not is_loopback(host_name(host)):
            return PlainTextResponse("This page is for this computer. See --class.", 403)
        if is_from_another_site(origin, host):
            return PlainTextResponse("The Origin header names another site.", 403)
        if gradio.ASSETS.fullmatch(path) or (path == gradio.STARTING and _is_local(request)):
            return None
        if path == gradio.API_INFO:
            return Response(gradio.NO_API, media_type="text/json")
        is_the_page = OURS.fullmatch(path) or gradio.CONFIG.fullmatch(path)
        if not is_the_page or gradio.STORED_STATE in request.query_params:
            return PlainTextResponse("Not found.", 404)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return PlainTextResponse("The request is too large.", 413)
        request.scope["seat"] = None
        if self._hub:
            return _with_a_ticket(request, self._hub)
        return self._check_class_member(request, self._classroom) if self._classroom else None

    def _check_class_member(self, request: Request, classroom: Classroom) -> Response | None:
        # Browsers share cookies between the ports of a host.
        name = f"agentkit-{(request.scope.get('server') or ('', 0))[1]}"
        token, query = request.cookies.get(name, ""), request.query_params
        if _is_local(request) and is_same(query.get("teacher", ""), classroom.teacher_token):
            return _let_in(name, classroom.teacher_token)
        if not classroom.is_ready and request.scope["path"] != "/":
            return PlainTextResponse("The class is starting.", 503)
        known = hash_token(token)
        if known in classroom.students or (
            _is_local(request) and known in classroom.teacher_hashes
        ):
            request.scope["seat"] = classroom.students.get(known)
            return None
        if request.scope["path"] != "/":
            return PlainTextResponse("Join the class first.", 401)
        code, their_name = query.get("code", query.get("join", "")), query.get("name", "")
        try:
            if "code" in query and classroom.is_ready:
                return _let_in(name, classroom.join(code, _address(request), their_name))
        except ValueError as error:
            return HTMLResponse(join_page(str(error), code, their_name), 403)
        return HTMLResponse(join_page("" if classroom.is_open else CLOSED, code, their_name))


def _with_a_ticket(request: Request, hub: HubRoute) -> Response | None:
    name = f"agentkit-{hub.port}"
    if is_same(request.cookies.get(name, ""), hub.ticket):
        return None
    if is_same(request.query_params.get("ticket", ""), hub.ticket):
        return _let_in(name, hub.ticket, f"{hub.path}/")
    return PlainTextResponse("Run the notebook's cell again, to open this page.", 401)


def _let_in(name: str, token: str, path: str = "/") -> Response:
    """By a redirect, so that the teacher's token is not left in a projected address bar."""
    response = RedirectResponse("./", 303)
    response.set_cookie(name, token, COOKIE_SECONDS, path=path, httponly=True, samesite="lax")
    return response


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _is_local(request: Request) -> bool:
    return is_loopback(_address(request))
