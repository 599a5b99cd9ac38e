"""The routes that create, list, show and delete sessions."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from agentkit.server import bodies
from agentkit.server.routes.dependencies import MAX_INTEGER, ServiceDependency, SessionDependency
from agentkit.server.service import describe_node, describe_session

router = APIRouter(tags=["sessions"])


@router.post("/sessions", status_code=201)
def create_session(service: ServiceDependency, body: bodies.NewSession | None = None) -> Any:
    return describe_session(service.store.create(body.title if body else ""))


@router.get("/sessions")
def list_sessions(
    service: ServiceDependency,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=MAX_INTEGER)] = 0,
) -> Any:
    """List the sessions, with the newest first."""
    return [describe_session(session) for session in service.store.latest(limit, offset)]


@router.get("/sessions/{id}")
def get_session(session: SessionDependency) -> Any:
    return describe_session(session)


@router.delete("/sessions/{id}", status_code=204)
def delete_session(session: SessionDependency) -> None:
    """Delete a session with its nodes, events and audits. A run stops before its next step."""
    session.delete()


@router.get("/sessions/{id}/tree")
def get_tree(session: SessionDependency) -> Any:
    nodes = session.nodes
    edges = [[node.parent_id, node.id] for node in nodes if node.parent_id]
    return {"nodes": [describe_node(node) for node in nodes], "edges": edges}
