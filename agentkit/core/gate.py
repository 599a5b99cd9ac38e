"""The gate: which calls are refused, which must wait for a person, and why."""

from collections.abc import Container

from agentkit.core.errors import RunError, ToolError
from agentkit.core.events import Event, Place
from agentkit.core.log import Log
from agentkit.core.requests import Call, Choice
from agentkit.core.tool import Tool


def check_offered(call: Call) -> None:
    """Leaving a tool out of a request is not enough: a model may call it all the same."""
    offered = call.tool.offered if isinstance(call.tool, Choice) else call.offered
    if offered is not None and call.tool not in offered:
        names = ", ".join(offered) or "none"
        raise ToolError(f"There is no tool named {call.tool!r:.200}. The tools are: {names}.")


def reason_to_ask(log: Log, place: Place, tool: Tool, running: Container[Place]) -> str:
    """Say why a person must decide on this call; say nothing if it may run."""
    if not tool.repeatable:
        # Whatever the arguments: a model may put the same call in other words.
        earlier = [start for start in log.of_kind("started") if start.tool == tool.name]
        if any(start.place not in running and _outcome_unknown(log, start) for start in earlier):
            return f"A call to {tool.name} was started, and its outcome is unknown. Run this one?"
        if earlier and _used_before_a_retry(log, place, earlier):
            return f"An earlier try at this task already ran {tool.name}. Run it again?"
    return f"{tool.name} needs a person's approval." if tool.needs_approval else ""


def reply_that_must_not_be_used(log: Log, place: Place) -> RunError | None:
    """Stop a branch from acting on a reply that breaks its schema, or answering with it."""
    for entry in log.broken_replies:
        is_related = entry.is_within(place.scope) or Event("call", place).is_within(entry.scope)
        if is_related and entry.reply and not log.first(place):
            return RunError(
                f"A reply does not fit its schema. {entry.reply.schema_error} Read it with "
                "`yield from read_json(reply)`, which asks the model to correct it.",
                "bad_schema",
            )
    return None


def _outcome_unknown(log: Log, start: Event) -> bool:
    result = log.last(start.place, "observation")
    return result is None or result.fields.get("outcome_unknown", False)


def _used_before_a_retry(log: Log, place: Place, starts: list[Event]) -> bool:
    here = Event("call", place)
    return any(
        start.is_within(retry.scope) and log.entries.index(start) < log.entries.index(retry)
        for retry in log.of_kind("retry")
        if here.is_within(retry.scope)
        for start in starts
    )
