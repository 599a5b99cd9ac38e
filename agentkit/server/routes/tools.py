"""The service's tools, and its health."""

from typing import Any

from fastapi import APIRouter, Response

from agentkit.core import Json, Tool
from agentkit.server import bodies
from agentkit.server.routes.dependencies import ServiceDependency
from agentkit.sessions import StoreError

router = APIRouter()


@router.get("/tools", tags=["tools"])
def list_tools(service: ServiceDependency) -> Any:
    return [_describe_tool(tool) for tool in service.tools.current().values()]


@router.post("/tools", status_code=201, tags=["tools"])
def add_tool(body: bodies.NewTool, service: ServiceDependency) -> Any:
    """Runs that begin from now on are offered it."""
    return _describe_tool(service.tools.add(body.model_dump(exclude_defaults=True)))


@router.delete("/tools/{name}", status_code=204, tags=["tools"])
def remove_tool(name: str, service: ServiceDependency) -> None:
    """A run under way that calls it gets an error, as an observation."""
    service.tools.remove(name)


@router.get("/health", tags=["health"])
def health(service: ServiceDependency, response: Response) -> Any:
    """Without Redis everything still works, so only a lost database gives a 503."""
    redis = service.notifier.health()
    try:
        service.store.latest(1)
    except StoreError:
        response.status_code = 503
        return {"status": "down", "database": "down", "redis": redis}
    return {"status": "degraded" if redis == "down" else "ok", "database": "ok", "redis": redis}


def _describe_tool(tool: Tool) -> Json:
    return tool.spec | {"needs_approval": tool.needs_approval}
