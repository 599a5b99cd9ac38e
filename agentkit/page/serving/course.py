"""Serve a class's notebooks to anybody in the room, and the class's model to those who joined."""

import asyncio
import json

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.course_site import CourseSite
from agentkit.classroom.joining import REMOVED, not_ready_page
from agentkit.classroom.members import Student
from agentkit.classroom.notebook_calls import UNKNOWN, NotebookCall, NotebookCalls, failure
from agentkit.classroom.notebook_requests import MAX_REQUEST_BYTES, TOO_LARGE, read_request
from agentkit.core import Json, Phrase, join_phrases
from agentkit.core.phrase import message_of
from agentkit.host.network import is_from_another_site
from agentkit.models.browser.class_calls import API_PATH, SITE_PATH
from agentkit.page.serving.access_control import is_at_the_teachers_host, token_hash_of

PREFIX = SITE_PATH.removesuffix("/")
POLL_SECONDS = 1.0  # a notebook cannot be stopped while it waits for an answer
# Scripts come only from the class. A notebook may call its student's own provider, and a teacher's
# lesson may show a picture or a video from anywhere.
SITE_POLICY = (
    "default-src * data: blob: 'unsafe-inline'; "
    "script-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'"
)


class ServeCourse:
    """ASGI middleware. It answers the requests for the site, and passes all others on."""

    def __init__(self, app: ASGIApp, classroom: Classroom | None) -> None:
        self.app = app
        site = classroom.course_site if classroom else None
        self._course = _CourseApp(classroom, site) if classroom and site else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_for_the_site = scope["type"] == "http" and f"{scope['path']}/".startswith(SITE_PATH)
        app = self._course if self._course and is_for_the_site else self.app
        await app(scope, receive, send)


class _CourseApp:
    def __init__(self, classroom: Classroom, site: CourseSite) -> None:
        self._classroom = classroom
        self._site = site
        self._calls = NotebookCalls(classroom)
        api = SITE_PATH + API_PATH
        routes = [
            Route(api, JSONResponse({"is_class": True})),
            Route(f"{api}/calls/{{call_id}}", self._answer_call, methods=["GET", "PUT"]),
            Mount(PREFIX, self._serve_file),
        ]
        self._app = Starlette(routes=routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = SITE_POLICY
                headers.setdefault("Cache-Control", "no-store")  # the files have their own
            await send(message)

        app = _turn_away(Request(scope)) or self._app
        await app(scope, receive, send_with_headers)

    async def _serve_file(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._site.files
        if self._site.problem:
            app = HTMLResponse(not_ready_page(self._site), 503)
        await app(scope, receive, send)

    async def _answer_call(self, request: Request) -> Response:
        if not self._classroom.is_ready:
            return PlainTextResponse("The class is starting.", 503)
        student = self._classroom.students.get(token_hash_of(request))
        if not student:
            refusal = failure(_invitation(request, self._classroom))
            return _json(refusal | {"can_go_on": True}, 401)
        try:
            call = await self._find_or_start(request, student)
        except ValueError as error:
            return _json(failure(message_of(error)), 400)
        except ClientDisconnect:
            return Response(status_code=400)
        if not call:
            return _json(UNKNOWN, 404)
        call.mark_as_wanted()
        await asyncio.wait([asyncio.wrap_future(call.outcome)], timeout=POLL_SECONDS)
        call.mark_as_wanted()  # the wait does not count as silence
        return _json(call.describe())

    async def _find_or_start(self, request: Request, student: Student) -> NotebookCall | None:
        call_id = request.path_params["call_id"]
        if request.method != "PUT":
            return self._calls.find(student, call_id)
        return self._calls.start(student, call_id, read_request(await _read_body(request)))


def _turn_away(request: Request) -> Response | None:
    if is_from_another_site(request.headers.get("origin"), request.headers.get("host", "").lower()):
        return PlainTextResponse("The Origin header names another site.", 403)
    if is_at_the_teachers_host(request):  # no notebook may run where the teacher's cookie is
        return RedirectResponse(request.url.replace(hostname="localhost"), 303)
    return None


def _invitation(request: Request, classroom: Classroom) -> Phrase:
    cause = Phrase("Only students who have joined the class can use its model.")
    if classroom.removed_seat(token_hash_of(request)):
        cause = REMOVED
    advice = Phrase(
        "Open {link} in another tab to join, and then try again.", link=request.base_url
    )
    return join_phrases([cause, advice])


async def _read_body(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_REQUEST_BYTES:
            raise ValueError(TOO_LARGE)
    return body


def _json(content: Json, status: int = 200) -> Response:
    # Escapes keep half of a surrogate pair, which JSONResponse could not encode.
    return Response(json.dumps(content), status, media_type="application/json")
