"""Make, list and delete sessions."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from agentkit.server import bodies
from agentkit.server.routes.common import MOST, TheService, TheSession
from agentkit.server.service import about_node, about_session

router = APIRouter()


@router.post("/sessions", status_code=201, tags=["sessions"])
def create_session(service: TheService, body: bodies.NewSession | None = None) -> Any:
    return about_session(service.store.create(body.title if body else ""))


@router.get("/sessions", tags=["sessions"])
def list_sessions(
    service: TheService,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=MOST)] = 0,
) -> Any:
    """The newest first."""
    return [about_session(session) for session in service.store.latest(limit, offset)]


@router.get("/sessions/{id}", tags=["sessions"])
def get_session(session: TheSession) -> Any:
    return about_session(session)


@router.delete("/sessions/{id}", status_code=204, tags=["sessions"])
def delete_session(session: TheSession) -> None:
    """With its nodes, events and audits. A run under way stops before its next step."""
    session.delete()


@router.get("/sessions/{id}/tree", tags=["sessions"])
def get_tree(session: TheSession) -> Any:
    nodes = session.nodes
    edges = [[node.parent_id, node.id] for node in nodes if node.parent_id]
    return {"nodes": [about_node(node) for node in nodes], "edges": edges}
