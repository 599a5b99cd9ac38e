"""An OpenAI-compatible endpoint on this computer. It passes each request on and awaits a reply."""

import asyncio
import json
import os
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agentkit.core import Ask, Json, Phrase, Reply, message_of
from agentkit.host.keys import hide_keys, remember_key, remember_secrets_in
from agentkit.host.listening import prepare_to_serve
from agentkit.watch.arrivals import Arrival, PendingRequest, RefusedRequest
from agentkit.watch.wire import chat, responses_in, responses_out
from agentkit.watch.wire.common import ApiError, checked

MAX_BODY_BYTES = 20_000_000
UNKNOWN_ROUTE = Phrase(
    "agentkit watch serves POST /v1/chat/completions and /v1/responses, and not {route}."
)


class Endpoint:
    def __init__(self, on_arrival: Callable[[Arrival], None]) -> None:
        self.key = f"sk-watch-{secrets.token_hex(16)}"
        self._on_arrival = on_arrival
        remember_key(self.key)
        self._undelivered: list[PendingRequest] = []
        self._history = responses_in.ResponseHistory()
        listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        config = uvicorn.Config(self, interface="asgi3", lifespan="off", ws="none", log_config=None)
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=lambda: asyncio.run(self._serve(listener)), daemon=True)
        self._thread.start()
        while self._thread.is_alive() and not self._server.started:
            time.sleep(0.005)

    async def _serve(self, listener: socket.socket) -> None:
        prepare_to_serve()
        await self._server.serve([listener])

    def close(self) -> None:
        for pending in list(self._undelivered):
            if not pending.reply.done():
                pending.reply.set_exception(ApiError(Phrase("agentkit watch has ended."), 503))
        self._server.should_exit = True
        self._thread.join(5)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            try:
                response = await self._answer(Request(scope, receive))
            except ApiError as error:
                # A retry would fail in the same way, and might cost money.
                response = _json(hide_keys(error.body()), error.status, {"x-should-retry": "false"})
            await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        value = request.headers.get("authorization", "").encode()
        if not secrets.compare_digest(value, f"Bearer {self.key}".encode()):
            problem = "That is not the key which agentkit watch put in OPENAI_API_KEY."
            raise ApiError(problem, 401, "invalid_api_key")
        route = f"{request.method} {request.url.path}"
        if route == "GET /v1/models":
            return _json({"object": "list", "data": [_model("agentkit")]})
        if route.startswith("GET /v1/models/"):  # any name will do, since our model replies
            return _json(_model(route.removeprefix("GET /v1/models/")))
        try:
            body, ask = await self._read(request, route)
        except ApiError as error:
            self._on_arrival(RefusedRequest(message_of(error)))
            raise
        reply = await self._reply_to(ask, request)
        is_streamed = body.get("stream")
        if not route.endswith("responses"):
            return (
                _stream(chat.stream(reply, body))
                if is_streamed
                else _json(chat.response_body(reply))
            )
        response = responses_out.response_body(reply, body)
        self._history.add(response, reply)
        return _stream(responses_out.stream(response)) if is_streamed else _json(response)

    async def _read(self, request: Request, route: str) -> tuple[Json, Ask]:
        if route not in ("POST /v1/chat/completions", "POST /v1/responses"):
            raise ApiError(Phrase(UNKNOWN_ROUTE, route=route[:100]), 404, "unknown_url")
        data = bytearray()
        async for piece in request.stream():
            data += piece
            if len(data) > MAX_BODY_BYTES:
                raise ApiError(
                    Phrase("A request may have {limit} MB.", limit=MAX_BODY_BYTES // 10**6), 413
                )
        remember_secrets_in(os.environ)  # a notebook's cell may have set one just now
        try:
            body = checked(hide_keys(json.loads(data)), dict, "the body")
        except (ValueError, RecursionError):
            raise ApiError(Phrase("The body is not JSON.")) from None
        if route.endswith("responses"):
            return body, responses_in.read(body, self._history)
        return body, chat.read(body)

    async def _reply_to(self, ask: Ask, request: Request) -> Reply:
        """Wait for the reply. A client's retry joins its first try, so the model is asked once."""
        abandoned = (each for each in self._undelivered if not each.is_client_waiting)
        same = (each for each in abandoned if each.request.fingerprint == ask.fingerprint)
        if pending := next(same, None):
            pending.is_client_waiting = True
            pending.since = time.time()
        else:
            pending = PendingRequest(ask, _client_timeout(request))
            self._undelivered.append(pending)
            self._on_arrival(pending)

        loop, is_ready = asyncio.get_running_loop(), asyncio.Event()
        pending.reply.add_done_callback(lambda _: _set_soon(loop, is_ready))
        hang_up = asyncio.ensure_future(request.receive())
        ready = asyncio.ensure_future(is_ready.wait())
        await asyncio.wait([hang_up, ready], return_when=asyncio.FIRST_COMPLETED)
        ready.cancel()
        if not hang_up.cancel():
            pending.is_client_waiting = False
            raise ClientDisconnect
        self._undelivered.remove(pending)
        return pending.reply.result()


def _model(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "agentkit"}


def _stream(events: str) -> Response:
    return Response(events, media_type="text/event-stream")


def _set_soon(loop: asyncio.AbstractEventLoop, event: asyncio.Event) -> None:
    with suppress(RuntimeError):  # the loop has ended
        loop.call_soon_threadsafe(event.set)


def _client_timeout(request: Request) -> float | None:
    with suppress(KeyError, ValueError):
        return float(request.headers["x-stainless-read-timeout"])  # the openai package sends it
    return None


def _json(data: Json, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(data), status, headers, "application/json")
