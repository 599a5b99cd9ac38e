"""What a person does to a log: decide a call, write a reply, or start again from a part of it."""

import json
import secrets
from dataclasses import replace

from agentkit.core import Ask, Event, Json, Reply, ToolError
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.result import value_in
from agentkit.core.tool import Toolbox
from agentkit.models.tidy import tidy
from agentkit.run.log import RunLog


class AlreadyDecided(ValueError):
    """Somebody has decided otherwise on this call."""


class NotChangeable(ValueError):
    """A fork can change only an observation, or an event that came from a reply."""


class NotText(TypeError):
    """What a fork puts in must be a text."""


def decide(log: Log, toolbox: Toolbox, id: str, verdict: Json, args: Json | None = None) -> None:
    """Log the answer to the question with this id. The same one again changes nothing."""
    waiting = {call.id: call for call in log.questions.values() if call.kind == "approval"}
    if id not in waiting:
        earlier = [decision for decision in log.of_kind("decision") if decision.id == id]
        if not earlier:
            raise ValueError(f"No call with the id {id!r} is waiting. Waiting: {list(waiting)}.")
        if earlier[-1].approved != verdict["approved"] or args not in (None, earlier[-1].args):
            raise AlreadyDecided(
                f"The call {id} is already decided. Fork the run to decide otherwise."
                + f" Still waiting: {list(waiting)}." * bool(waiting)
            )
        return
    call = waiting[id]
    if args is not None:
        try:
            args = json.loads(json.dumps(args, allow_nan=False))
            toolbox.check(call.tool, args)
        except (ToolError, TypeError) as error:
            raise ValueError(f"These arguments cannot be used: {error}") from None
    fields = {"id": id, "tool": call.tool, "args": call.args if args is None else args, **verdict}
    fields["token"] = secrets.token_hex(8)  # by which copies of the run tell that it has been used
    log.add(Event("decision", call.place, fields, call.fingerprint))


def written_reply(text: str, request: Ask, place: Place) -> Event:
    reply = tidy(Reply(text, source="person"), request).to(request, place.id)
    return Event("reply", place, {}, request.fingerprint, reply)


def up_to(log: Log, seq: int) -> RunLog:
    """The log as it stood just after this event."""
    return _new_log(log.entries[: log.entries.index(event_at(log, seq)) + 1 if seq else 0])


def with_change(log: Log, seq: int, text: str) -> RunLog:
    """The log up to this event, had the observation or the reply behind it been `text`."""
    if not isinstance(text, str):
        raise NotText(f"An observation or a reply is text, not {type(text).__name__}.")
    event = event_at(log, seq)
    if event.kind == "observation":
        return _replaced(log, log.entries.index(event), _with_text(event, text))
    if event.kind == "approval":
        event = log.last(event.place, "action") or event
    if not event.reply:
        raise NotChangeable(f"Event {seq} ({event.kind}) is no observation and came from no reply.")
    origin = next((entry for entry in log.of_kind("reply") if entry.reply is event.reply), event)
    end = log.entries.index(origin) + (origin.kind == "prompt")
    return _replaced(log, end, written_reply(text, event.reply.request, origin.place))


def _with_text(observation: Event, text: str) -> Event:
    """Replace a result. If the tool returned a string, the new result is a string too."""
    fields = dict(observation.fields)
    was_a_string = isinstance(fields.pop("value", value_in(observation.text)), str)
    if was_a_string and not observation.error and value_in(text) != text:
        fields["value"] = text
    changed = {"text": text, "error": False, "by": "person", "edited": True}
    return replace(observation, fields=fields | changed)


def before_mismatch(log: Log) -> RunLog:
    """The part of the log that the pattern still agrees with."""
    last = log.events[-1] if log.events else None
    if not last or last.kind != "error" or last.stop_reason != "mismatch":
        raise ValueError("go_live() is for a run whose pattern no longer matches its log.")
    end = next(number for number, entry in enumerate(log.entries) if entry.place == last.place)
    kept = _new_log(log.entries[:end])
    # The dropped calls did happen. Left without a result, they are not repeated unasked.
    for entry in log.entries:
        if entry.kind == "started" and not kept.last(entry.place, "started"):
            kept.add(replace(entry, place=Place("dropped", len(kept.entries))))
    return kept


def event_at(log: Log, seq: int) -> Event:
    if not isinstance(seq, int) or not 1 <= seq <= len(log.events):
        raise ValueError(f"There is no event {seq!r}: this run has {len(log.events)} so far.")
    return log.events[seq - 1]


def _replaced(log: Log, end: int, new: Event) -> RunLog:
    """Calls under way in other branches owe nothing to the change, so they keep their results."""
    started = {entry.place for entry in log.entries[:end] if entry.kind == "started"} - {new.place}
    results = [e for e in log.entries[end:] if e.kind == "observation" and e.place in started]
    return _new_log([*log.entries[:end], new, *results])


def _new_log(entries: list[Event]) -> RunLog:
    settled = {entry.place for entry in entries if entry.kind == "observation"}

    # An approval comes along only together with its result. A call that had started comes
    # along without one, so it is not repeated unasked.
    return RunLog(entry for entry in entries if entry.kind != "decision" or entry.place in settled)
