"""Put the service together, and run it."""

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

from agentkit.core import Model, PatternError
from agentkit.host.keys import hide_keys
from agentkit.host.listening import is_port_free, prepare_to_serve
from agentkit.run.log_edits import AlreadyDecided
from agentkit.run.recipe import Tools
from agentkit.server.access import token_for
from agentkit.server.guard import Guard
from agentkit.server.routes import router
from agentkit.server.service import Busy, Service
from agentkit.server.shared_tools import Forbidden
from agentkit.sessions import Conflict, NotFound, Store, StoreError, leases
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
    def render(self, content: Any) -> bytes:  # a model can write what UTF-8 cannot hold
        return json.dumps(content).encode()


def create_app(
    database: str | Path | None = None,
    model: Model | str | None = None,
    tools: Tools | None = None,
    allowed_hosts: Sequence[str] = (),
    host: str = "127.0.0.1",
) -> FastAPI:
    """Callers' HTTP tools may reach only `allowed_hosts`. `host` is where it will listen."""
    token, own_tools = token_for(host), list(Registry(tools_named() if tools is None else tools))
    app: FastAPI = FastAPIOffline(
        title="agentkit",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        default_response_class=AsciiResponse,
        lifespan=_lifespan,
    )
    app.state.service = Service(Store(database), model, own_tools, allowed_hosts)
    # The Guard checks the token. This only gives /docs its Authorize button.
    app.include_router(router, dependencies=[Depends(HTTPBearer(auto_error=False))] * bool(token))
    app.add_middleware(Guard, token=token)
    for kind in [*STATUS_CODES, RequestValidationError]:
        app.add_exception_handler(kind, _error_response)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        if port and not is_port_free(port):
            raise OSError(errno.EADDRINUSE, "the port is in use")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ValueError(
            f"Cannot listen on {host}:{port} ({error.strerror}). See --port."
        ) from None


def server_for(app: FastAPI) -> uvicorn.Server:
    # An open stream never ends by itself, so Ctrl-C does not wait long for it.
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))


@contextmanager
def running(*arguments: Any, **options: Any) -> Iterator[str]:
    """For a notebook: serve `create_app(...)` on a free port of loopback, and give its address."""
    server = server_for(create_app(*arguments, **options))
    with listen("127.0.0.1", 0) as port:
        thread = Thread(target=server.run, args=[[port]], daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{port.getsockname()[1]}"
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
                await asyncio.to_thread(service.store.fail_abandoned)
            await asyncio.sleep(leases.LEASE_SECONDS / 5)

    watching = asyncio.create_task(watch_for_dead_workers())
    yield
    watching.cancel()
    service.notifier.close()
    service.store.close()


async def _error_response(request: Request, error: Exception) -> AsciiResponse:
    if isinstance(error, RequestValidationError):  # without the input, which may be huge or secret
        problems = [{key: each[key] for key in ("loc", "msg", "type")} for each in error.errors()]
        return AsciiResponse({"detail": hide_keys(problems)}, 422)
    status = next(status for kind, status in STATUS_CODES.items() if isinstance(error, kind))
    return AsciiResponse({"detail": hide_keys(str(error))}, status)
