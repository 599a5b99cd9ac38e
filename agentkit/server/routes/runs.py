"""Start a run, and listen to its events."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from agentkit.core import Json
from agentkit.server import bodies
from agentkit.server.routes.dependencies import (
    MAX_INTEGER,
    ServiceDependency,
    SessionDependency,
    run_turn,
)
from agentkit.sessions import NotFound, StoreError, Turn

POLL_SECONDS = 1.0
MAX_EVENTS_PER_READ = 200
router = APIRouter()


@router.post("/sessions/{id}/run", tags=["runs"])
async def run(
    session: SessionDependency, body: bodies.NewTurn, service: ServiceDependency, response: Response
) -> Any:
    """Continue the latest branch. It answers when the run ends or waits for approval."""
    options = body.model_dump(exclude={"wait"}, exclude_none=True)
    return await run_turn(service, partial(service.start, session, **options), body, response)


@router.post("/sessions/{id}/branch", tags=["runs"])
async def branch(
    session: SessionDependency,
    body: bodies.NewBranch,
    service: ServiceDependency,
    response: Response,
) -> Any:
    """As `run`, but below the given node."""
    options = body.model_dump(exclude={"wait", "node_id"}, exclude_none=True)
    begin = partial(service.start, session, parent=body.node_id, **options)
    return await run_turn(service, begin, body, response)


@router.get("/sessions/{id}/stream", response_class=EventSourceResponse, tags=["runs"])
async def stream(
    session: SessionDependency,
    service: ServiceDependency,
    last_event_id: Annotated[int | None, Header(ge=0, le=MAX_INTEGER)] = None,
    after: Annotated[int, Query(ge=0, le=MAX_INTEGER, description="as Last-Event-ID")] = 0,
    follow: Annotated[bool, Query(description="false: end with the latest event")] = True,
) -> AsyncIterator[ServerSentEvent]:
    """The session's events so far, and then each as it happens."""
    after = after if last_event_id is None else last_event_id
    # A database that is down ends the stream, and the client comes back with Last-Event-ID.
    with service.notifier.listening(session.id) as has_news, suppress(NotFound, StoreError):
        while True:
            has_news.clear()
            events = await asyncio.to_thread(session.events, after=after, limit=MAX_EVENTS_PER_READ)
            for event in events:
                after = event["event_id"]
                yield ServerSentEvent(
                    raw_data=json.dumps(event), event=event["type"], id=str(after)
                )
            if len(events) < MAX_EVENTS_PER_READ:
                if not follow:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(has_news.wait(), POLL_SECONDS)


@router.post("/triage", tags=["runs"])
async def triage(body: bodies.TriageMessage, service: ServiceDependency, response: Response) -> Any:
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

    outcome = await run_turn(service, begin, body, response)
    return outcome | await asyncio.to_thread(routing, outcome)
