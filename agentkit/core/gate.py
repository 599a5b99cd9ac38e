"""The gate decides which calls are refused, and which must wait for a person."""

from collections.abc import Container

from agentkit.core.errors import RunError, ToolError
from agentkit.core.events import Event, Place
from agentkit.core.log import Log
from agentkit.core.phrase import Phrase
from agentkit.core.requests import Call
from agentkit.core.tool import Tool


def check_offered(call: Call) -> None:
    """Refuse a tool that the model was not offered. A model can name any tool that it likes."""
    if call.offered is not None and call.tool not in call.offered:
        raise ToolError(
            Phrase(
                "There is no tool named {name}. The tools are: {names}.",
                name=repr(call.tool)[:200],
                names=", ".join(call.offered) or Phrase("none"),
            )
        )


def reason_to_ask(log: Log, place: Place, tool: Tool, running: Container[Place]) -> str:
    """Return the reason why a person must decide on this call, or "" if it may run now."""
    if not tool.repeatable:
        # The arguments are not compared, because a model may repeat a call in other words.
        starts = [start for start in log.of_kind("started") if start.tool == tool.name]
        if any(start.place not in running and _outcome_is_unknown(log, start) for start in starts):
            return Phrase(
                "A call to {tool} was started, and its outcome is unknown. Run this one?",
                tool=tool.name,
            )
        if _was_used_before_a_retry(log, place, starts):
            return Phrase(
                "An earlier try at this task already ran {tool}. Run it again?", tool=tool.name
            )
    if tool.needs_approval:
        return Phrase("{tool} needs a person's approval.", tool=tool.name)
    return ""


def schema_problem(log: Log, place: Place) -> RunError | None:
    """Return an error if this branch is about to act on a reply that breaks its schema."""
    if log.first(place):  # the request was carried out before, and is only being replayed
        return None
    for entry in log.broken_replies:
        is_related = entry.is_within(place.scope) or place.is_within(entry.scope)
        if is_related and entry.reply:
            message = Phrase(
                "A reply does not fit its schema. {problem} Read it with "
                "`yield from read_json(reply)`, which asks the model to correct it.",
                problem=entry.reply.schema_error,
            )
            return RunError(message, "bad_schema")
    return None


def _outcome_is_unknown(log: Log, start: Event) -> bool:
    observation = log.last(start.place, "observation")
    return observation is None or observation.fields.get("outcome_unknown", False)


def _was_used_before_a_retry(log: Log, place: Place, starts: list[Event]) -> bool:
    """Say whether this branch has started its work again since it last used the tool."""
    return any(
        start.is_within(retry.scope) and log.entries.index(start) < log.entries.index(retry)
        for retry in log.of_kind("retry")
        if place.is_within(retry.scope)
        for start in starts
    )
