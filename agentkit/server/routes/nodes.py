"""The routes that show a node, decide on its calls and resume it."""

import asyncio
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from agentkit.run import Run
from agentkit.server import bodies
from agentkit.server.routes.dependencies import ServiceDependency, run_turn
from agentkit.server.service import Service, as_date, describe_node, pending_and_error
from agentkit.sessions import Conflict, NotFound

router = APIRouter(tags=["nodes"])


@router.get("/nodes/{id}")
def get_node(id: str, service: ServiceDependency) -> Any:
    """Return a node with its children, the audit of its tool calls, and the calls that wait."""
    node = service.store.node(id)
    session = service.store.get(node.session_id)
    calls = [
        call | {"started_at": as_date(call["started_at"])} for call in session.tool_calls(node)
    ]
    return {
        **describe_node(node),
        "children": [describe_node(child) for child in session.children(node)],
        "tool_calls": calls,
        **pending_and_error(session, node),
    }


@router.get("/nodes/{id}/events")
def get_events(id: str, service: ServiceDependency) -> Any:
    return service.session_of(id).events(id)


@router.post("/nodes/{id}/approve")
async def approve(
    id: str, service: ServiceDependency, response: Response, body: bodies.Approval | None = None
) -> Any:
    """Let a waiting call run, and continue. Sending the same decision again runs nothing."""
    approval = body or bodies.Approval()
    call_id = await asyncio.to_thread(_call_id, service, id, approval)

    def decide(run: Run) -> None:
        run.approve(call_id, approval.args, approval.by)

    return await run_turn(service, partial(service.resume, id, decide), approval, response)


@router.post("/nodes/{id}/reject")
async def reject(
    id: str, service: ServiceDependency, response: Response, body: bodies.Rejection | None = None
) -> Any:
    """Refuse a waiting call, and continue. The model is told the reason."""
    rejection = body or bodies.Rejection()
    call_id = await asyncio.to_thread(_call_id, service, id, rejection)

    def decide(run: Run) -> None:
        run.reject(call_id, rejection.reason, rejection.by)

    return await run_turn(service, partial(service.resume, id, decide), rejection, response)


@router.post("/nodes/{id}/resume")
async def resume(
    id: str, service: ServiceDependency, response: Response, body: bodies.RunRequest | None = None
) -> Any:
    """Continue a failed node. No step that already has a result is repeated."""
    body = body or bodies.RunRequest()
    return await run_turn(service, partial(service.resume, id), body, response)


def _call_id(service: Service, node_id: str, decision: bodies.Decision) -> str:
    """Return the id of the call that a decision is for.

    The node must already have asked about that call, so nothing can be approved in advance.
    """
    asked = [
        str(call["id"])
        for call in service.session_of(node_id).tool_calls(node_id)
        if call["status"] == "waiting" or call["approved_by"] or call["rejected_by"]
    ]
    if not asked:
        raise Conflict("No call of this node has waited for approval.")
    if decision.call_id is None:
        # If the call that waits now were the default, a repeated request could approve a later
        # call that nobody has seen.
        if len(asked) > 1:
            raise ValueError(f"call_id: this node has asked several times. Name one of {asked}.")
        return asked[0]
    if decision.call_id not in asked:
        raise NotFound(f"call_id: this node has no such call, only {asked}.")
    return decision.call_id
