"""The service as a FastAPI app, and the functions that serve it."""

import asyncio
import errno
import json
import socket
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from agentkit.core import Model, PatternError, Phrase
from agentkit.host.keys import hide_keys
from agentkit.host.listening import is_port_free, prepare_to_serve
from agentkit.run.log_edits import AlreadyDecided
from agentkit.run.recipe import Tools
from agentkit.server.access import token_for
from agentkit.server.guard import Guard
from agentkit.server.routes import router
from agentkit.server.service import Busy, Service
from agentkit.server.shared_tools import Forbidden
from agentkit.sessions import Conflict, NotFound, Store, StoreError
from agentkit.sessions.leases import LEASE_SECONDS, RENEWALS_PER_LEASE, fail_abandoned
from agentkit.tools import Registry
from agentkit.toolsets import tools_named

STATUS_CODES: dict[type[Exception], int] = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    AlreadyDecided: 409,
    ValueError: 422,
    PatternError: 422,
    Busy: 429,
    StoreError: 503,
}


class AsciiResponse(JSONResponse):
    """JSON with only ASCII in it, since a model can write text that UTF-8 cannot encode."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def create_app(
    database: str | Path | None = None,
    model: Model | str | None = None,
    tools: Tools | None = None,
    allowed_hosts: Sequence[str] = (),
    host: str = "127.0.0.1",
) -> FastAPI:
    """Create the app that will listen on `host`. Callers' HTTP tools may reach `allowed_hosts`."""
    token = token_for(host)
    operators_tools = list(Registry(tools_named() if tools is None else tools))
    app: FastAPI = FastAPIOffline(
        title="agentkit",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        default_response_class=AsciiResponse,
        lifespan=_lifespan,
    )
    app.state.service = Service(Store(database), model, operators_tools, allowed_hosts)
    # The Guard checks the token. This dependency only gives /docs its Authorize button.
    dependencies = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(router, dependencies=dependencies)
    app.add_middleware(Guard, token=token)
    for error_type in [*STATUS_CODES, RequestValidationError]:
        app.add_exception_handler(error_type, _error_response)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        if port and not is_port_free(port):
            raise OSError(errno.EADDRINUSE, Phrase("the port is in use"))
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        message = Phrase(
            "Cannot listen on {host}:{port} ({cause}). Choose another port with --port.",
            host=host,
            port=port,
            cause=error.strerror,
        )
        raise ValueError(message) from None
    # Without this, each response's body waits about 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: FastAPI) -> uvicorn.Server:
    # An open stream never ends by itself, so Ctrl-C must not wait long for one.
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))


@contextmanager
def running(*arguments: Any, **options: Any) -> Iterator[str]:
    """Serve `create_app(...)` on a free loopback port during a `with` block, and yield its URL."""
    server = server_for(create_app(*arguments, **options))
    with listen("127.0.0.1", 0) as listener:
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    prepare_to_serve()

    async def watch_for_dead_workers() -> None:
        while True:
            with suppress(StoreError):
                await asyncio.to_thread(fail_abandoned, service.store.database)
            await asyncio.sleep(LEASE_SECONDS / RENEWALS_PER_LEASE)

    watching = asyncio.create_task(watch_for_dead_workers())
    yield
    watching.cancel()
    service.notifier.close()
    service.store.close()


async def _error_response(request: Request, error: Exception) -> AsciiResponse:
    if isinstance(error, RequestValidationError):
        fields = ("loc", "msg", "type")  # not the input, which may be huge or secret
        problems = [{field: problem[field] for field in fields} for problem in error.errors()]
        return AsciiResponse({"detail": hide_keys(problems)}, 422)
    status = next(status for kind, status in STATUS_CODES.items() if isinstance(error, kind))
    return AsciiResponse({"detail": hide_keys(str(error))}, status)
