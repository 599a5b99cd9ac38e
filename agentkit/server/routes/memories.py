"""The routes that read and delete the facts that are remembered about a user."""

from typing import Any

from fastapi import APIRouter

from agentkit.server.routes.dependencies import ServiceDependency
from agentkit.server.service import as_date

router = APIRouter(tags=["memory"])


@router.get("/memories")
def list_memories(user: str, service: ServiceDependency) -> Any:
    facts = service.store.memory(user).facts()
    return [fact._asdict() | {"created_at": as_date(fact.created_at)} for fact in facts]


@router.delete("/memories", status_code=204)
def forget_all(user: str, service: ServiceDependency) -> None:
    service.store.memory(user).forget_all()


@router.delete("/memories/{id}", status_code=204)
def forget(id: str, user: str, service: ServiceDependency) -> None:
    service.store.memory(user).forget(id)
