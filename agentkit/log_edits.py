"""What a person does to a log: decide a call, write a reply, or start again from a part of it."""

from copy import deepcopy
from dataclasses import replace

from agentkit.core import Ask, Event, Json, Reply, ToolError
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.tool import Toolbox
from agentkit.keys import hide_keys
from agentkit.models.tidy import tidy


def decide(log: Log, toolbox: Toolbox, id: str, verdict: Json, args: Json | None = None) -> None:
    """Log a decision on a waiting call. The same decision a second time changes nothing."""
    waiting = {call.id: call for call in log.questions.values() if call.kind == "approval"}
    if id not in waiting:
        earlier = [decision for decision in log.of_kind("decision") if decision.id == id]
        if not earlier:
            raise ValueError(f"No call with the id {id!r} is waiting. Waiting: {list(waiting)}.")
        if earlier[-1].approved != verdict["approved"] or args not in (None, earlier[-1].args):
            raise ValueError(f"The call {id} is already decided. Fork the run to decide otherwise.")
        return
    call = waiting[id]
    if args is not None:
        try:
            toolbox.check(call.tool, args)
        except ToolError as error:
            raise ValueError(str(error)) from None
    fields = {"id": id, "tool": call.tool, "args": call.args if args is None else args, **verdict}
    log.add(Event("decision", call.place, hide_keys(deepcopy(fields)), call.fingerprint))


def written_reply(text: str, request: Ask, place: Place) -> Event:
    reply = tidy(Reply(text, source="person"), request).to(request, place.id)
    return Event("reply", place, {}, request.fingerprint, reply)


def up_to(log: Log, seq: int) -> Log:
    """The log as it stood just after this event."""
    return _prefix(log, log.entries.index(_event(log, seq)) + 1 if seq else 0)


def with_change(log: Log, seq: int, text: str) -> Log:
    """The log up to this event, had the observation or the reply behind it been `text`."""
    event = _event(log, seq)
    if event.kind == "observation":
        changed = {"text": hide_keys(text), "error": False, "by": "person", "edited": True}
        return _prefix(log, log.entries.index(event), replace(event, fields=event.fields | changed))
    if event.kind == "approval":
        event = log.last(event.place, "action") or event
    if not event.reply:
        raise ValueError(f"Event {seq} ({event.kind}) is no observation and came from no reply.")
    origin = next((entry for entry in log.of_kind("reply") if entry.reply is event.reply), event)
    end = log.entries.index(origin) + (origin.kind == "prompt")
    return _prefix(log, end, written_reply(text, event.reply.request, origin.place))


def before_mismatch(log: Log) -> Log:
    """The part of the log that the pattern still agrees with."""
    last = log.events[-1] if log.events else None
    if not last or last.kind != "error" or last.stop_reason != "mismatch":
        raise ValueError("go_live() is for a run whose pattern no longer matches its log.")
    end = next(number for number, entry in enumerate(log.entries) if entry.place == last.place)
    kept = _prefix(log, end)
    # The dropped calls did happen. Left without a result, they are not repeated unasked.
    for entry in log.entries:
        if entry.kind == "started" and not kept.last(entry.place, "started"):
            kept.add(replace(entry, place=Place("dropped", len(kept.entries))))
    return kept


def _event(log: Log, seq: int) -> Event:
    if not isinstance(seq, int) or not 1 <= seq <= len(log.events):
        raise ValueError(f"There is no event {seq!r}: this run has {len(log.events)} so far.")
    return log.events[seq - 1]


def _prefix(log: Log, end: int, *added: Event) -> Log:
    entries = [*log.entries[:end], *added]
    settled = {entry.place for entry in entries if entry.kind == "observation"}

    def is_inherited(entry: Event) -> bool:
        if entry.kind == "decision":  # an approval only comes along together with its result
            return entry.place in settled
        if entry.kind == "started":  # a doubt comes along only if the first run still has it
            return entry.place in settled or not log.last(entry.place, "observation")
        return True

    return Log(filter(is_inherited, entries))
