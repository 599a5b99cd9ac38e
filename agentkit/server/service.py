"""The work behind the routes: starting and resuming turns, and describing the results."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from threading import BoundedSemaphore
from typing import Any

from agentkit.core import Json, Model, Tool
from agentkit.core.threads import in_background
from agentkit.flows import Flow
from agentkit.flows.tools import tools_for
from agentkit.models import Recorded, choose_model
from agentkit.models.recorded import keep_recordings_private
from agentkit.patterns.about import about_of
from agentkit.run import Run
from agentkit.run.recipe import FLOW
from agentkit.server.notifier import Notifier
from agentkit.server.shared_tools import SharedTools
from agentkit.sessions import Node, Session, Store, Turn
from agentkit.settings import Settings
from agentkit.toolsets import variant_for_run

MAX_RUNS = 200  # at once, in one worker


class Busy(Exception):
    """This worker already has as many runs as it allows."""


class Service:
    def __init__(
        self,
        store: Store,
        model: Model | str | None,
        tools: Sequence[Tool],
        allowed_hosts: Sequence[str],
    ) -> None:
        settings = Settings()
        keep_recordings_private()  # the clients read the runs
        self.store = store
        self.model = choose_model(model, settings)
        is_recorded = isinstance(self.model, Recorded)
        operators_tools = [variant_for_run(tool, settings, is_recorded) for tool in tools]
        self.tools = SharedTools(store.database, operators_tools, allowed_hosts)
        self.notifier = Notifier(settings.get("AGENTKIT_REDIS_URL"))
        store.database.on_change = self.notifier.notify
        self._free_slots = BoundedSemaphore(MAX_RUNS)

    def start(
        self, session: Session, message: str, pattern: str, user: str = "", **options: Any
    ) -> Turn:
        if about_of(pattern).tools is not None:  # the pattern has tools of its own
            return session.start(message, pattern, None, self.model, **options)
        offer = self.tools.offer()
        if user:
            offer.append({"user": user})
        tools = self._tools_in(offer)
        if pattern.startswith(FLOW):
            _check_flow_needs_only(tools, pattern)
        return session.start(message, pattern, tools, self.model, app_data=offer, **options)

    def resume(self, node_id: str, decide: Callable[[Run], object] | None = None) -> Turn:
        """Continue a node, with the tools that it was offered when it began."""
        session = self.session_of(node_id)
        tools = self._tools_in(session.app_data(node_id) or [])
        return session.resume(node_id, decide, tools=tools, model=self.model)

    def session_of(self, node_id: str) -> Session:
        return self.store.get(self.store.node(node_id).session_id)

    def _tools_in(self, offer: Sequence[Json]) -> list[Tool]:
        """Return the tools that an offer lists: shared tools, and perhaps a user's memory tools."""
        tools = self.tools.for_run([item for item in offer if "user" not in item])
        for item in offer:
            if "user" in item:
                tools += self.store.memory(item["user"]).tools()
        return tools

    async def run_turn(self, begin: Callable[[], Turn], wait: bool) -> Json:
        """Run a turn on a thread of its own, and return its outcome.

        The turn continues even if its caller disconnects.
        """
        if not self._free_slots.acquire(blocking=False):
            raise Busy(f"{MAX_RUNS} runs are under way. Try again shortly.")
        begun = in_background(begin)
        ended = in_background(lambda: begun.result().finish())
        ended.add_done_callback(lambda _: self._free_slots.release())
        if wait:
            node = await asyncio.shield(asyncio.wrap_future(ended))
        else:
            turn = await asyncio.shield(asyncio.wrap_future(begun))
            node = turn.node
        return await asyncio.to_thread(self._outcome, node)

    def _outcome(self, node: Node) -> Json:
        return {
            "session_id": node.session_id,
            "node_id": node.id,
            "user_node_id": node.parent_id,
            "status": node.status,
            "answer": node.content,
            "stop_reason": node.stop_reason,
            **pending_and_error(self.store.get(node.session_id), node),
        }


def _check_flow_needs_only(tools: list[Tool], pattern: str) -> None:
    """Refuse a flow that names a tool that is not offered, since it would take the built-in one."""
    flow = Flow.load(pattern.removeprefix(FLOW))
    for tool in tools_for(flow, tools)[len(tools) :]:
        if tool.name != "script":
            raise ValueError(f"pattern: it needs the tool {tool.name}, which is not offered.")


def pending_and_error(session: Session, node: Node) -> Json:
    """Return the node's calls that wait for approval and, if it failed, its last error."""
    if node.status == "done":
        return {"pending": [], "error": None}
    calls = [call for call in session.tool_calls(node) if call["status"] == "waiting"]
    pending = [{key: call[key] for key in ("id", "tool", "args", "reason")} for call in calls]
    errors = [event["text"] for event in session.events(node) if event["kind"] == "error"]
    return {"pending": pending, "error": errors[-1] if errors and node.status == "failed" else None}


def describe_node(node: Node) -> Json:
    return asdict(node) | {"created_at": as_date(node.created_at)}


def describe_session(session: Session) -> Json:
    return {
        "id": session.id,
        "title": session.title,
        "node_count": session.node_count,
        "event_count": session.event_count,
        "created_at": as_date(session.created_at),
    }


def as_date(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat()
