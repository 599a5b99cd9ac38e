"""What several routes need."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request, Response

from agentkit.core import Json
from agentkit.server import bodies
from agentkit.server.service import Service
from agentkit.sessions import Session, Turn

MAX_INTEGER = 2**31 - 1  # that a database's integer holds


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDependency = Annotated[Service, Depends(_service)]


def _session(id: str, service: ServiceDependency) -> Session:
    return service.store.get(id)


# As a dependency, so that a stream is refused before its 200 is sent.
SessionDependency = Annotated[Session, Depends(_session)]


async def run_turn(
    service: Service, begin: Callable[[], Turn], body: bodies.RunRequest, response: Response
) -> Json:
    outcome = await service.run_turn(begin, body.wait)
    response.status_code = 200 if body.wait else 202
    return outcome
