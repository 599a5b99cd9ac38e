"""The REST routes, and the stream of a session's events."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from agentkit.core import Json, Tool
from agentkit.run import Run
from agentkit.server import bodies
from agentkit.server.service import Service, about_node, about_session, as_date
from agentkit.sessions import Conflict, NotFound, Session, StoreError, Turn

LOOK_ANYWAY_SECONDS = 1.0
EVENTS_A_READ = 200
MOST = 2**31 - 1  # that a database's integer holds
router = APIRouter()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]


def _session(id: str, service: TheService) -> Session:
    return service.store.get(id)


# As a dependency, so that a stream is refused before its 200 is sent.
TheSession = Annotated[Session, Depends(_session)]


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


@router.post("/sessions/{id}/run", tags=["runs"])
async def run(
    session: TheSession, body: bodies.NewTurn, service: TheService, response: Response
) -> Any:
    """Continue the latest branch. It answers when the run ends or waits for approval."""
    options = body.model_dump(exclude={"wait"}, exclude_none=True)
    return await _play(service, partial(service.start, session, **options), body, response)


@router.post("/sessions/{id}/branch", tags=["runs"])
async def branch(
    session: TheSession, body: bodies.NewBranch, service: TheService, response: Response
) -> Any:
    """As `run`, but below the given node."""
    options = body.model_dump(exclude={"wait", "node_id"}, exclude_none=True)
    begin = partial(service.start, session, parent=body.node_id, **options)
    return await _play(service, begin, body, response)


@router.get("/sessions/{id}/stream", response_class=EventSourceResponse, tags=["runs"])
async def stream(
    session: TheSession,
    service: TheService,
    last_event_id: Annotated[int | None, Header(ge=0, le=MOST)] = None,
    after: Annotated[int, Query(ge=0, le=MOST, description="as Last-Event-ID")] = 0,
    follow: Annotated[bool, Query(description="false: end with the latest event")] = True,
) -> AsyncIterator[ServerSentEvent]:
    """The session's events so far, and then each as it happens."""
    after = after if last_event_id is None else last_event_id
    # A database that is down ends the stream, and the client comes back with Last-Event-ID.
    with service.doorbell.listening(session.id) as rung, suppress(NotFound, StoreError):
        while True:
            rung.clear()
            events = await asyncio.to_thread(session.events, after=after, limit=EVENTS_A_READ)
            for event in events:
                after = event["event_id"]
                yield ServerSentEvent(
                    raw_data=json.dumps(event), event=event["type"], id=str(after)
                )
            if len(events) < EVENTS_A_READ:
                if not follow:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(rung.wait(), LOOK_ANYWAY_SECONDS)


@router.post("/triage", tags=["runs"])
async def triage(body: bodies.TriageMessage, service: TheService, response: Response) -> Any:
    """Put a customer's message to the support desk, in a new session."""

    def begin() -> Turn:
        session = service.store.create(f"Triage for {body.customer}")
        return service.start(session, body.message, "triage", state={"customer": body.customer})

    def routing(outcome: Json) -> Json:
        events = service.store.get(outcome["session_id"]).events(outcome["node_id"])
        route = next((event for event in events if event["kind"] == "route"), {})
        handed = [e["args"] for e in events if e["kind"] == "action" and e["tool"] == "hand_over"]
        summary = handed[-1].get("summary") if handed and isinstance(handed[-1], dict) else None
        return {name: route.get(name) for name in ("intent", "risk", "route")} | {
            "summary": summary
        }

    outcome = await _play(service, begin, body, response)
    return outcome | await asyncio.to_thread(routing, outcome)


@router.get("/nodes/{id}", tags=["nodes"])
def get_node(id: str, service: TheService) -> Any:
    """With its children, the audit of its tool calls, and the calls that wait."""
    node = service.store.node(id)
    session = service.store.get(node.session_id)
    calls = [
        call | {"started_at": as_date(call["started_at"])} for call in session.tool_calls(node)
    ]
    more = {
        "children": [about_node(child) for child in session.children(node)],
        "tool_calls": calls,
    }
    return about_node(node) | more | service.loose_ends(session, node)


@router.get("/nodes/{id}/events", tags=["nodes"])
def get_events(id: str, service: TheService) -> Any:
    return service.store.get(service.store.node(id).session_id).events(id)


@router.post("/nodes/{id}/approve", tags=["nodes"])
async def approve(
    id: str, service: TheService, response: Response, body: bodies.Approval | None = None
) -> Any:
    """Let a waiting call run, and go on. The same decision a second time runs nothing."""
    given = body or bodies.Approval()
    call_id = await asyncio.to_thread(_call_id, service, id, given)

    def decide(run: Run) -> None:
        run.approve(call_id, given.args, given.by)

    return await _play(service, partial(service.resume, id, decide), given, response)


@router.post("/nodes/{id}/reject", tags=["nodes"])
async def reject(
    id: str, service: TheService, response: Response, body: bodies.Rejection | None = None
) -> Any:
    """Refuse a waiting call, and go on. The model is told the reason."""
    given = body or bodies.Rejection()
    call_id = await asyncio.to_thread(_call_id, service, id, given)

    def decide(run: Run) -> None:
        run.reject(call_id, given.reason, given.by)

    return await _play(service, partial(service.resume, id, decide), given, response)


@router.post("/nodes/{id}/resume", tags=["nodes"])
async def resume(
    id: str, service: TheService, response: Response, body: bodies.Going | None = None
) -> Any:
    """Go on with a failed node. Nothing that has a result is done again."""
    return await _play(service, partial(service.resume, id), body or bodies.Going(), response)


@router.get("/tools", tags=["tools"])
def list_tools(service: TheService) -> Any:
    return [_about_tool(tool) for tool in service.tools.current().values()]


@router.post("/tools", status_code=201, tags=["tools"])
def add_tool(body: bodies.NewTool, service: TheService) -> Any:
    """Runs that begin from now on are offered it."""
    return _about_tool(service.tools.add(body.model_dump(exclude_defaults=True)))


@router.delete("/tools/{name}", status_code=204, tags=["tools"])
def remove_tool(name: str, service: TheService) -> None:
    """A run under way that calls it gets an error, as an observation."""
    service.tools.remove(name)


@router.get("/health", tags=["health"])
def health(service: TheService, response: Response) -> Any:
    """Without Redis everything still works, so only a lost database gives a 503."""
    redis = service.doorbell.health()
    try:
        service.store.latest(1)
    except StoreError:
        response.status_code = 503
        return {"status": "down", "database": "down", "redis": redis}
    return {"status": "degraded" if redis == "down" else "ok", "database": "ok", "redis": redis}


async def _play(
    service: Service, begin: Callable[[], Turn], body: bodies.Going, response: Response
) -> Json:
    outcome = await service.play(begin, body.wait)
    response.status_code = 200 if body.wait else 202
    return outcome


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


def _about_tool(tool: Tool) -> Json:
    return tool.spec | {"needs_approval": tool.needs_approval}
