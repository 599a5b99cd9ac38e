"""The route that says whether the service's database and Redis can be reached."""

from typing import Any

from fastapi import APIRouter, Response

from agentkit.server.routes.dependencies import ServiceDependency
from agentkit.sessions import StoreError

router = APIRouter(tags=["health"])


@router.get("/health")
def health(service: ServiceDependency, response: Response) -> Any:
    """Report the service's health. It works without Redis, so only a lost database gives a 503."""
    redis = service.notifier.health()
    try:
        service.store.latest(1)
    except StoreError:
        response.status_code = 503
        return {"status": "down", "database": "down", "redis": redis}
    return {"status": "degraded" if redis == "down" else "ok", "database": "ok", "redis": redis}
