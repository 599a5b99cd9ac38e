"""The routes that list, add and remove the service's tools."""

from typing import Any

from fastapi import APIRouter

from agentkit.core import Json, Tool
from agentkit.server import bodies
from agentkit.server.routes.dependencies import ServiceDependency

router = APIRouter(tags=["tools"])


@router.get("/tools")
def list_tools(service: ServiceDependency) -> Any:
    return [_describe_tool(tool) for tool in service.tools.current().values()]


@router.post("/tools", status_code=201)
def add_tool(body: bodies.NewTool, service: ServiceDependency) -> Any:
    """Add a tool, which is offered to the runs that begin from now on."""
    return _describe_tool(service.tools.add(body.model_dump(exclude_defaults=True)))


@router.delete("/tools/{name}", status_code=204)
def remove_tool(name: str, service: ServiceDependency) -> None:
    """Remove a tool. If a run that is under way calls it, the model gets an error observation."""
    service.tools.remove(name)


def _describe_tool(tool: Tool) -> Json:
    return tool.spec | {"needs_approval": tool.needs_approval}
