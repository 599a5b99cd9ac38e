"""The checks that every request passes first: who sent it, and whether its path is one of ours."""

import re
import secrets

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.classroom.classroom import CLOSED, Classroom, hash_token, matches_secret
from agentkit.classroom.joining import NEEDS_COOKIES, REMOVED, join_page
from agentkit.core.phrase import message_of
from agentkit.host.network import host_name, is_from_another_site, is_loopback
from agentkit.page.serving import gradio_internals as gradio
from agentkit.page.serving.hub import HubRoute
from agentkit.page.state.demo import Demo
from agentkit.page.state.loading import MAX_UPLOAD_BYTES

OUR_PATHS = re.compile(r"/(|ak/[\w.]+)")
MAX_BODY_BYTES = MAX_UPLOAD_BYTES * 3 // 2  # a file is sent in base64, which makes it longer
MAX_DEMO_BODY_BYTES = 100_000
# Each open request takes memory, so a demo allows only as many as its visitors could need.
REQUESTS_PER_VISITOR = 4
SPARE_REQUESTS = 200  # a page that is loading asks for many files at once
FULL = "This demo is full. Try again in a minute."
RETRY_LATER = {"Retry-After": "5"}
ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
# A notebook's code can send requests with the cookies of its host. So where a class serves
# notebooks, the teacher is recognised only at this host, and the notebooks are never served there.
TEACHERS_HOST = "127.0.0.1"
LOGIN_COOKIE_SECONDS = 12 * 3600
VISITOR_COOKIE = "agentkit-visitor"  # by this, a browser finds what `remember` has kept for it
VISITOR_COOKIE_SECONDS = 365 * 86_400


class AccessControl:
    """ASGI middleware. Each check returns a response of its own, or None to let the request in.

    A request that is let in has `scope["student"]`, which is None for the page's owner.
    """

    def __init__(
        self,
        app: ASGIApp,
        classroom: Classroom | None,
        hub: HubRoute | None = None,
        demo: Demo | None = None,
    ) -> None:
        self.app = app
        self._classroom = classroom
        self._hub = hub
        self._demo = demo
        self._open_requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(request, message, sets_cookie=not self._demo)
            await send(message)

        response = self._check(request)
        if self._classroom and isinstance(response, RedirectResponse):  # somebody has just joined
            await run_in_threadpool(self._classroom.save)
        self._open_requests += 1
        try:
            await (response or self.app)(scope, receive, send_with_headers)
        finally:
            self._open_requests -= 1

    def _check(self, request: Request) -> Response | None:
        path = _path_within_page(request)
        headers = request.headers
        # A demo has no login that another site could borrow, and a proxy may rename its host.
        refusal = self._check_load(self._demo) if self._demo else self._check_site(request)
        if refusal:
            return refusal

        is_starting = path == gradio.STARTING and (self._demo or _is_local(request))
        if gradio.ASSETS.fullmatch(path) or is_starting:
            return None
        if path == gradio.API_INFO:
            return Response(gradio.NO_API, media_type="text/json")
        is_known_path = OUR_PATHS.fullmatch(path) or gradio.CONFIG.fullmatch(path)
        if not is_known_path or gradio.STORED_STATE in request.query_params:
            return PlainTextResponse("Not found.", 404)
        has_unknown_length = "transfer-encoding" in headers
        max_bytes = MAX_DEMO_BODY_BYTES if self._demo else MAX_BODY_BYTES
        if has_unknown_length or int(headers.get("content-length", 0)) > max_bytes:
            return PlainTextResponse("The request is too large.", 413)

        request.scope["student"] = None
        if self._hub:
            return _check_ticket(request, self._hub)
        if self._classroom:
            return _check_class_member(request, self._classroom)
        return None

    def _check_site(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        # Any web page can make a browser call loopback, even under a host name of that page's own.
        if not (self._classroom or self._hub) and not is_loopback(host_name(host)):
            return PlainTextResponse(
                "This page is for this computer. See --class or --public.", 403
            )
        if is_from_another_site(request.headers.get("origin"), host):
            return PlainTextResponse("The Origin header names another site.", 403)
        return None

    def _check_load(self, demo: Demo) -> Response | None:
        if self._open_requests >= SPARE_REQUESTS + REQUESTS_PER_VISITOR * demo.max_visitors:
            return PlainTextResponse(FULL, 503, RETRY_LATER)
        return None


def _path_within_page(request: Request) -> str:
    """Return the path without the page's prefix, which some proxies remove and others keep."""
    path: str = request.scope["path"]
    prefix = request.scope.get("root_path", "")
    return path.removeprefix(prefix) if prefix and path.startswith(f"{prefix}/") else path


def _add_headers(request: Request, response_start: Message, sets_cookie: bool) -> None:
    path = _path_within_page(request)
    headers = MutableHeaders(scope=response_start)
    headers["Content-Security-Policy"] = ONLY_THIS_SERVER
    is_fixed = path.startswith(gradio.FIXED_ASSETS) and response_start["status"] == 200
    headers["Cache-Control"] = "max-age=604800, immutable" if is_fixed else "no-cache"
    if sets_cookie and path == "/" and not request.cookies.get(VISITOR_COOKIE):
        cookie = f"{VISITOR_COOKIE}={_visitor(request)}; Max-Age={VISITOR_COOKIE_SECONDS}"
        headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax")


def _visitor(request: Request) -> str:
    """Return the browser's visitor cookie, or the one that the reply is going to give it."""
    new_visitor: str = request.scope.setdefault("new_visitor", secrets.token_hex(16))
    return request.cookies.get(VISITOR_COOKIE) or new_visitor


def _check_class_member(request: Request, classroom: Classroom) -> Response | None:
    """Let in a student who has joined, and the teacher, who must be on this computer."""
    cookie = _class_cookie(request)
    is_home_page = request.scope["path"] == "/"
    teacher_token = request.query_params.get("teacher", "")
    if _is_local(request) and matches_secret(teacher_token, classroom.teacher_token):
        if not _may_be_the_teacher(request, classroom):
            return RedirectResponse(request.url.replace(hostname=TEACHERS_HOST), 303)
        return _log_in(cookie, classroom.teacher_token)
    if not classroom.is_ready and not is_home_page:
        return PlainTextResponse("The class is starting.", 503)

    token_hash = token_hash_of(request)
    is_teacher = _may_be_the_teacher(request, classroom) and token_hash in classroom.teacher_hashes
    if is_teacher or token_hash in classroom.students:
        request.scope["student"] = classroom.students.get(token_hash)
        return None
    if not is_home_page:
        return PlainTextResponse("Join the class first.", 401)
    return _join(request, classroom, cookie)


def token_hash_of(request: Request) -> str:
    """Return the hash by which a class knows the browser that sent this request."""
    return hash_token(request.cookies.get(_class_cookie(request), ""))


def is_at_the_teachers_host(request: Request) -> bool:
    return host_name(request.headers.get("host", "")) == TEACHERS_HOST


def _may_be_the_teacher(request: Request, classroom: Classroom) -> bool:
    return _is_local(request) and (is_at_the_teachers_host(request) or not classroom.course_site)


def _join(request: Request, classroom: Classroom, cookie: str) -> Response:
    """Show the form for joining, or deal with the form when it is sent."""
    query = request.query_params
    code = query.get("code", query.get("join", ""))  # the QR code's link only fills in the form
    name = query.get("name", "")
    if "code" not in query or not classroom.is_ready:
        problem = "" if classroom.is_open else CLOSED
        if classroom.removed_seat(token_hash_of(request)):
            problem = REMOVED
        return HTMLResponse(join_page(classroom, problem, code, name))
    # The form came with a cookie. A browser that drops it would leave an empty seat at each try.
    if "form" in query and not request.cookies.get(VISITOR_COOKIE):
        return HTMLResponse(join_page(classroom, NEEDS_COOKIES, code, name), 403)
    try:
        return _log_in(cookie, classroom.join(code, _address(request), _visitor(request), name))
    except ValueError as error:
        return HTMLResponse(join_page(classroom, message_of(error), code, name), 403)


def _check_ticket(request: Request, hub: HubRoute) -> Response | None:
    cookie = _login_cookie(hub.port)
    if matches_secret(request.cookies.get(cookie, ""), hub.ticket):
        return None
    if matches_secret(request.query_params.get("ticket", ""), hub.ticket):
        return _log_in(cookie, hub.ticket, f"{hub.path}/")
    return PlainTextResponse("Run the notebook's cell again, to open this page.", 401)


def _class_cookie(request: Request) -> str:
    _, port = request.scope.get("server") or ("", 0)
    return _login_cookie(port)


def _login_cookie(port: int) -> str:
    """Name the cookie after the port, because browsers share cookies between a host's ports."""
    return f"agentkit-{port}"


def _log_in(cookie: str, token: str, path: str = "/") -> Response:
    """Set the cookie and redirect, so that no token is left in a projected address bar."""
    response = RedirectResponse("./", 303)
    response.set_cookie(
        cookie, token, LOGIN_COOKIE_SECONDS, path=path, httponly=True, samesite="lax"
    )
    return response


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _is_local(request: Request) -> bool:
    return is_loopback(_address(request))
