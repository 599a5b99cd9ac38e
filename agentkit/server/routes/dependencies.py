"""The FastAPI dependencies and the helpers that several routes share."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request, Response

from agentkit.core import Json
from agentkit.server import bodies
from agentkit.server.service import Service
from agentkit.sessions import Session, Turn

MAX_INTEGER = 2**31 - 1  # the largest number that a database's integer column holds


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDependency = Annotated[Service, Depends(_service)]


def _session(id: str, service: ServiceDependency) -> Session:
    return service.store.get(id)


# A dependency runs first, so a stream for an unknown session gets a 404 before its 200 is sent.
SessionDependency = Annotated[Session, Depends(_session)]


async def run_turn(
    service: Service, begin: Callable[[], Turn], body: bodies.RunRequest, response: Response
) -> Json:
    """Run a turn and return its outcome, with the status 202 if the caller does not wait."""
    outcome = await service.run_turn(begin, body.wait)
    response.status_code = 200 if body.wait else 202
    return outcome
