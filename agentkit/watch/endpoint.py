"""An endpoint on this computer that speaks OpenAI's and Anthropic's APIs.

It passes each request on, and awaits a reply.
"""

import asyncio
import json
import os
import re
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
from agentkit.views.context import ContextUsage
from agentkit.watch.arrivals import Arrival, PendingRequest, RefusedRequest, Remark
from agentkit.watch.program import CLOUD_PATH
from agentkit.watch.wire import anthropic_out, anthropic_request, chat, responses_in, responses_out
from agentkit.watch.wire.common import ApiError, checked, unsupported

MAX_BODY_BYTES = 20_000_000
UNKNOWN_ROUTE = Phrase(
    "agentkit watch serves POST /v1/chat/completions, /v1/responses and /v1/messages, "
    "and not {route}."
)
WRONG_KEY = Phrase(
    "That is not the key which agentkit watch put in OPENAI_API_KEY and ANTHROPIC_API_KEY."
)
CLOUD_CLIENT = Phrase("the clients for AWS, Google Cloud and Foundry, only Anthropic()")
ESTIMATED_COUNT = Phrase(
    "The program asked for a count of tokens. It got a rough estimate from the text's length."
)


class Endpoint:
    def __init__(self, on_arrival: Callable[[Arrival], None]) -> None:
        self.key = f"sk-watch-{secrets.token_hex(16)}"
        self._on_arrival = on_arrival
        remember_key(self.key)
        self._undelivered: list[PendingRequest] = []
        self._remarks: set[str] = set()  # each is made only once
        self._history = responses_in.ResponseHistory()
        self._threads = anthropic_request.Threads()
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
        request = Request(scope, receive)
        with suppress(ClientDisconnect):
            try:
                response = await self._answer(request)
            except ApiError as error:
                body = anthropic_out.error_body(error) if _is_anthropic(request) else error.body()
                # A retry would fail in the same way, and might cost money.
                response = _json(hide_keys(body), error.status, {"x-should-retry": "false"})
            await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        self._check_access(request)
        # Clients disagree on whether /v1 is a part of the address that they are given.
        path = re.sub(r"^(/v1)+", "", request.url.path)
        if request.method == "GET" and path.startswith("/models"):
            return _json(_models(path, request))
        try:
            body, ask = await self._read(request, path)
        except ApiError as error:
            self._on_arrival(RefusedRequest(message_of(error)))
            raise
        if path == "/messages/count_tokens":
            self._remark(ESTIMATED_COUNT)
            return _json({"input_tokens": ContextUsage.of(0, Reply(request=ask)).tokens})
        return self._write(await self._reply_to(ask, request), body, path)

    def _check_access(self, request: Request) -> None:
        if request.url.path.startswith(CLOUD_PATH):
            raise unsupported(CLOUD_CLIENT, "")
        headers = request.headers
        key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(key.encode(), self.key.encode()):
            raise ApiError(WRONG_KEY, 401, "invalid_api_key")

    async def _read(self, request: Request, path: str) -> tuple[Json, Ask]:
        match request.method, path:
            case "POST", "/chat/completions":
                body = await _read_body(request)
                return body, chat.read(body)
            case "POST", "/responses":
                body = await _read_body(request)
                return body, responses_in.read(body, self._history)
            case "POST", "/messages" | "/messages/count_tokens":
                body = self._threads.completed(await _read_body(request))
                ask = anthropic_request.read(body)
                for remark in anthropic_request.remarks_on(body, ask):
                    self._remark(remark)
                return body, ask
        route = f"{request.method} {request.url.path}"
        raise ApiError(Phrase(UNKNOWN_ROUTE, route=route[:100]), 404, "unknown_url")

    def _write(self, reply: Reply, body: Json, path: str) -> Response:
        is_streamed = body.get("stream")
        if path == "/messages":
            response = anthropic_out.response_body(reply, body)
            self._threads.add(response, body)
            return _stream(anthropic_out.stream(response)) if is_streamed else _json(response)
        if path == "/responses":
            response = responses_out.response_body(reply, body)
            self._history.add(response, reply)
            return _stream(responses_out.stream(response)) if is_streamed else _json(response)
        if is_streamed:
            return _stream(chat.stream(reply, body))
        return _json(chat.response_body(reply))

    def _remark(self, text: Phrase) -> None:
        if text not in self._remarks:
            self._remarks.add(text)
            self._on_arrival(Remark(text))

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


async def _read_body(request: Request) -> Json:
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > MAX_BODY_BYTES:
            raise ApiError(
                Phrase("A request may have {limit} MB.", limit=MAX_BODY_BYTES // 10**6), 413
            )
    remember_secrets_in(os.environ)  # a notebook's cell may have set one just now
    try:
        body: Json = checked(hide_keys(json.loads(data)), dict, "the body")
    except (ValueError, RecursionError):
        raise ApiError(Phrase("The body is not JSON.")) from None
    return body


def _is_anthropic(request: Request) -> bool:
    return "anthropic-version" in request.headers


def _models(path: str, request: Request) -> Json:
    """List the models, or describe one. Any name will do, since our model replies."""
    describe = anthropic_out.model_info if _is_anthropic(request) else chat.model_info
    if name := path.removeprefix("/models").removeprefix("/"):
        return describe(name)
    return {"object": "list", "data": [describe("agentkit")], "has_more": False}


def _stream(events: str) -> Response:
    return Response(events, media_type="text/event-stream")


def _set_soon(loop: asyncio.AbstractEventLoop, event: asyncio.Event) -> None:
    with suppress(RuntimeError):  # the loop has ended
        loop.call_soon_threadsafe(event.set)


def _client_timeout(request: Request) -> float | None:
    with suppress(KeyError, ValueError):
        return float(request.headers["x-stainless-read-timeout"])  # both SDKs send it
    return None


def _json(data: Json, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(data), status, headers, "application/json")
