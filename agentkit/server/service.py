"""What the routes do: start turns, take them up again, and describe nodes."""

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
from agentkit.patterns.about import about_of
from agentkit.run import Run
from agentkit.run.recipe import FLOW
from agentkit.server.notifier import Notifier
from agentkit.server.shared_tools import SharedTools
from agentkit.sessions import Node, Session, Store, Turn, run_logs
from agentkit.settings import Settings
from agentkit.toolsets import variant_for_run

MAX_RUNS = 200  # at once, in one worker


class Busy(Exception):
    """This worker has all the runs that it can take."""


class Service:
    def __init__(
        self, store: Store, model: Model | str | None, tools: Sequence[Tool], hosts: Sequence[str]
    ) -> None:
        settings = Settings()
        self.store, self.model = store, choose_model(model, settings)
        operators_tools = [
            variant_for_run(tool, settings, isinstance(self.model, Recorded)) for tool in tools
        ]
        self.tools = SharedTools(store.database, operators_tools, hosts)
        self.notifier = Notifier(settings.get("AGENTKIT_REDIS_URL"))
        store.on_change = self.notifier.notify
        self._free_slots = BoundedSemaphore(MAX_RUNS)

    def start(
        self, session: Session, message: str, pattern: str, user: str = "", **options: Any
    ) -> Turn:
        if about_of(pattern).tools is not None:  # it has tools of its own
            return session.start(message, pattern, None, self.model, **options)
        offer = self.tools.offer() + [{"user": user}] * bool(user)
        tools = self._tools_in(offer)
        if pattern.startswith(FLOW):  # which would help itself to any built-in tool that it names
            needed = tools_for(Flow.load(pattern.removeprefix(FLOW)), tools)[len(tools) :]
            if lacking := [tool.name for tool in needed if tool.name != "script"]:
                raise ValueError(f"pattern: it needs the tool {lacking[0]}, which is not on offer.")
        return session.start(message, pattern, tools, self.model, remember=offer, **options)

    def resume(self, node_id: str, first: Callable[[Run], object] = lambda run: None) -> Turn:
        node = self.store.node(node_id)
        with self.store.database.reading() as db:
            tools = self._tools_in(run_logs.recipe_of(db, node).get("remember") or [])
        return self.store.get(node.session_id).resume(node, first, tools=tools, model=self.model)

    def _tools_in(self, offer: Sequence[Json]) -> list[Tool]:
        """The shared tools, and the memory of the user who asked."""
        memories = [self.store.memory(each["user"]) for each in offer if "user" in each]
        shared = self.tools.for_run([each for each in offer if "user" not in each])
        return shared + [tool for memory in memories for tool in memory.tools()]

    async def run_turn(self, begin: Callable[[], Turn], wait: bool) -> Json:
        """Each run has a thread of its own, and goes on even if its caller hangs up."""
        if not self._free_slots.acquire(blocking=False):
            raise Busy(f"{MAX_RUNS} runs are under way. Try again shortly.")
        begun = in_background(begin)
        ended = in_background(lambda: begun.result().finish())
        ended.add_done_callback(lambda _: self._free_slots.release())
        if wait:
            node = await asyncio.shield(asyncio.wrap_future(ended))
        else:
            node = (await asyncio.shield(asyncio.wrap_future(begun))).node
        return await asyncio.to_thread(self._outcome, node)

    def _outcome(self, node: Node) -> Json:
        session = self.store.get(node.session_id)
        outcome = {"session_id": session.id, "node_id": node.id, "user_node_id": node.parent_id}
        outcome |= {"status": node.status, "answer": node.content, "stop_reason": node.stop_reason}
        return outcome | self.pending_and_error(session, node)

    def pending_and_error(self, session: Session, node: Node) -> Json:
        """The calls that wait, and why it failed."""
        if node.status == "done":
            return {"pending": [], "error": None}
        calls = [call for call in session.tool_calls(node) if call["status"] == "waiting"]
        pending = [{key: call[key] for key in ("id", "tool", "args", "reason")} for call in calls]
        errors = [event["text"] for event in session.events(node) if event["kind"] == "error"]
        return {
            "pending": pending,
            "error": errors[-1] if errors and node.status == "failed" else None,
        }


def describe_node(node: Node) -> Json:
    return asdict(node) | {"created_at": as_date(node.created_at)}


def describe_session(session: Session) -> Json:
    about = {"id": session.id, "title": session.title, "node_count": session.node_count}
    return about | {"event_count": session.event_count, "created_at": as_date(session.created_at)}


def as_date(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat()
