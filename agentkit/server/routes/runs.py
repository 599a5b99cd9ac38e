"""The routes that start a run, and the route that streams a session's events."""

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
from agentkit.server.service import Service
from agentkit.sessions import NotFound, StoreError, Turn

POLL_SECONDS = 1.0  # a stream reads the database this often, in case a notification is lost
MAX_EVENTS_PER_READ = 200
router = APIRouter(tags=["runs"])


@router.post("/sessions/{id}/run")
async def run(
    session: SessionDependency, body: bodies.NewTurn, service: ServiceDependency, response: Response
) -> Any:
    """Continue the latest branch. The response comes when the run ends or waits for approval."""
    options = body.model_dump(exclude={"wait"}, exclude_none=True)
    return await run_turn(service, partial(service.start, session, **options), body, response)


@router.post("/sessions/{id}/branch")
async def branch(
    session: SessionDependency,
    body: bodies.NewBranch,
    service: ServiceDependency,
    response: Response,
) -> Any:
    """Do the same as `run`, but continue from the given node."""
    options = body.model_dump(exclude={"wait", "node_id"}, exclude_none=True)
    begin = partial(service.start, session, parent=body.node_id, **options)
    return await run_turn(service, begin, body, response)


@router.get("/sessions/{id}/stream", response_class=EventSourceResponse)
async def stream(
    session: SessionDependency,
    service: ServiceDependency,
    last_event_id: Annotated[int | None, Header(ge=0, le=MAX_INTEGER)] = None,
    after: Annotated[int, Query(ge=0, le=MAX_INTEGER, description="The same as Last-Event-ID")] = 0,
    follow: Annotated[bool, Query(description="If false, end after the latest event")] = True,
) -> AsyncIterator[ServerSentEvent]:
    """Send the session's events so far, and then each new event as it happens."""
    if last_event_id is not None:
        after = last_event_id
    # If the database goes down, the stream ends, and the client reconnects with Last-Event-ID.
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


@router.post("/triage")
async def triage(body: bodies.TriageMessage, service: ServiceDependency, response: Response) -> Any:
    """Send a customer's message to the triage pattern, in a new session."""

    def begin() -> Turn:
        session = service.store.create(f"Triage for {body.customer}")
        return service.start(session, body.message, "triage", state={"customer": body.customer})

    outcome = await run_turn(service, begin, body, response)
    return outcome | await asyncio.to_thread(_triage_result, service, outcome)


def _triage_result(service: Service, outcome: Json) -> Json:
    """Return how the message was routed, and the summary if it was handed over to a person."""
    result = dict.fromkeys(["intent", "risk", "route", "summary"])
    events = service.store.get(outcome["session_id"]).events(outcome["node_id"])
    for event in events:
        if event["kind"] == "route" and result["route"] is None:
            result |= {name: event.get(name) for name in ("intent", "risk", "route")}
        elif event["kind"] == "action" and event["tool"] == "hand_over":
            args = event["args"]  # a model may have written something other than an object
            result["summary"] = args.get("summary") if isinstance(args, dict) else None
    return result
