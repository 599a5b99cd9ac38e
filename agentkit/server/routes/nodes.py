"""Look at a node, decide its calls, and go on with it."""

import asyncio
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from agentkit.run import Run
from agentkit.server import bodies
from agentkit.server.routes.dependencies import ServiceDependency, run_turn
from agentkit.server.service import Service, as_date, describe_node
from agentkit.sessions import Conflict, NotFound

router = APIRouter()


@router.get("/nodes/{id}", tags=["nodes"])
def get_node(id: str, service: ServiceDependency) -> Any:
    """With its children, the audit of its tool calls, and the calls that wait."""
    node = service.store.node(id)
    session = service.store.get(node.session_id)
    calls = [
        call | {"started_at": as_date(call["started_at"])} for call in session.tool_calls(node)
    ]
    more = {
        "children": [describe_node(child) for child in session.children(node)],
        "tool_calls": calls,
    }
    return describe_node(node) | more | service.pending_and_error(session, node)


@router.get("/nodes/{id}/events", tags=["nodes"])
def get_events(id: str, service: ServiceDependency) -> Any:
    return service.store.get(service.store.node(id).session_id).events(id)


@router.post("/nodes/{id}/approve", tags=["nodes"])
async def approve(
    id: str, service: ServiceDependency, response: Response, body: bodies.Approval | None = None
) -> Any:
    """Let a waiting call run, and go on. The same decision a second time runs nothing."""
    given = body or bodies.Approval()
    call_id = await asyncio.to_thread(_call_id, service, id, given)

    def decide(run: Run) -> None:
        run.approve(call_id, given.args, given.by)

    return await run_turn(service, partial(service.resume, id, decide), given, response)


@router.post("/nodes/{id}/reject", tags=["nodes"])
async def reject(
    id: str, service: ServiceDependency, response: Response, body: bodies.Rejection | None = None
) -> Any:
    """Refuse a waiting call, and go on. The model is told the reason."""
    given = body or bodies.Rejection()
    call_id = await asyncio.to_thread(_call_id, service, id, given)

    def decide(run: Run) -> None:
        run.reject(call_id, given.reason, given.by)

    return await run_turn(service, partial(service.resume, id, decide), given, response)


@router.post("/nodes/{id}/resume", tags=["nodes"])
async def resume(
    id: str, service: ServiceDependency, response: Response, body: bodies.RunRequest | None = None
) -> Any:
    """Go on with a failed node. Nothing that has a result is done again."""
    return await run_turn(
        service, partial(service.resume, id), body or bodies.RunRequest(), response
    )


def _call_id(service: Service, node_id: str, decision: bodies.Decision) -> str:
    """Among the questions that have been shown by now: none can be answered in advance."""
    calls = service.store.get(service.store.node(node_id).session_id).tool_calls(node_id)
    asked = [
        call["id"]
        for call in calls
        if call["status"] == "waiting" or call["approved_by"] or call["rejected_by"]
    ]
    if not asked:
        raise Conflict("No call of this node has waited for approval.")
    # Not "the one that waits now": a repeated request would approve a call that nobody has seen.
    if decision.call_id is None and len(asked) > 1:
        raise ValueError(f"call_id: this node has asked several times. Name one of {asked}.")
    if decision.call_id not in (None, *asked):
        raise NotFound(f"call_id: this node has no such call, only {asked}.")
    return str(decision.call_id or asked[0])
