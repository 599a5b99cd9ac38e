"""The changes that a person makes to a log: deciding on a call, writing a reply, and forking."""

import json
import secrets
from dataclasses import replace

from agentkit.core import Ask, Event, Json, Phrase, Reply, ToolError, join_phrases
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.result import value_in
from agentkit.core.tool import Toolbox
from agentkit.models.normalise import normalise_reply
from agentkit.run.log import RunLog


class AlreadyDecided(ValueError):
    """This call already has a different decision."""


class NotChangeable(ValueError):
    """A fork can change only an observation, or an event that came from a reply."""


class NotText(TypeError):
    """The new observation or reply of a fork must be text."""


def decide(log: Log, toolbox: Toolbox, id: str, verdict: Json, args: Json | None = None) -> None:
    """Log the answer to the question with this id. Repeating a decision changes nothing."""
    waiting = {call.id: call for call in log.questions.values() if call.kind == "approval"}
    if id not in waiting:
        _check_repeated_decision(log, id, verdict, args, list(waiting))
        return
    call = waiting[id]
    if args is not None:
        try:
            args = json.loads(json.dumps(args, allow_nan=False))
            toolbox.check(call.tool, args)
        except (ToolError, TypeError) as error:
            raise ValueError(
                Phrase("These arguments cannot be used: {error}", error=error)
            ) from None
    fields = {"id": id, "tool": call.tool, "args": call.args if args is None else args, **verdict}
    fields["token"] = secrets.token_hex(8)  # lets copies of the run see that it has been used
    log.add(Event("decision", call.place, fields, call.fingerprint))


def _check_repeated_decision(
    log: Log, id: str, verdict: Json, args: Json | None, waiting: list[str]
) -> None:
    earlier = [decision for decision in log.of_kind("decision") if decision.id == id]
    if not earlier:
        raise ValueError(
            Phrase(
                "No call with the id {id} is waiting. Waiting: {waiting}.",
                id=repr(id),
                waiting=waiting,
            )
        )
    if earlier[-1].approved != verdict["approved"] or args not in (None, earlier[-1].args):
        sentences = [
            Phrase("The call {id} is already decided. Fork the run to decide otherwise.", id=id)
        ]
        if waiting:
            sentences.append(Phrase("Still waiting: {waiting}.", waiting=waiting))
        raise AlreadyDecided(join_phrases(sentences))


def written_reply(text: str, request: Ask, place: Place) -> Event:
    """Return the log entry for a reply that a person wrote in place of the model."""
    reply = normalise_reply(Reply(text, source="person"), request).to(request, place.id)
    return Event("reply", place, {}, request.fingerprint, reply)


def up_to(log: Log, seq: int) -> RunLog:
    """Return a copy of the log that ends with this event."""
    if not seq:
        return RunLog()
    end = log.entries.index(event_at(log, seq)) + 1
    return _new_log(log.entries[:end])


def with_change(log: Log, seq: int, text: str) -> RunLog:
    """Return a copy of the log up to this event, with `text` as its observation or its reply."""
    if not isinstance(text, str):
        raise NotText(
            Phrase("An observation or a reply is text, not {kind}.", kind=type(text).__name__)
        )
    event = event_at(log, seq)
    if event.kind == "observation":
        return _replaced(log, log.entries.index(event), _with_text(event, text))
    if event.kind == "approval":
        event = log.last(event.place, "action") or event
    if not event.reply:
        raise NotChangeable(
            Phrase(
                "Event {seq} ({kind}) is no observation and came from no reply.",
                seq=seq,
                kind=event.kind,
            )
        )
    origin = next((entry for entry in log.of_kind("reply") if entry.reply is event.reply), event)
    end = log.entries.index(origin)
    if origin.kind == "prompt":  # a prompt is answered, and not replaced
        end += 1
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
    """Return a copy of the part of the log that the pattern still agrees with."""
    last = log.events[-1] if log.events else None
    if not last or last.kind != "error" or last.stop_reason != "mismatch":
        raise ValueError(Phrase("go_live() is for a run whose pattern no longer matches its log."))
    end = next(number for number, entry in enumerate(log.entries) if entry.place == last.place)
    kept = _new_log(log.entries[:end])
    # The dropped calls really ran. Keeping their starts makes the gate ask before it repeats one.
    for entry in log.entries:
        if entry.kind == "started" and not kept.last(entry.place, "started"):
            kept.add(replace(entry, place=Place("dropped", len(kept.entries))))
    return kept


def event_at(log: Log, seq: int) -> Event:
    if not isinstance(seq, int) or not 1 <= seq <= len(log.events):
        raise ValueError(
            Phrase(
                "There is no event {seq}: this run has {count} so far.",
                seq=repr(seq),
                count=len(log.events),
            )
        )
    return log.events[seq - 1]


def _replaced(log: Log, end: int, new: Event) -> RunLog:
    """Cut the log off, and add the new entry.

    Calls that other branches had already started do not depend on the change, so their results
    are kept.
    """
    started = {entry.place for entry in log.entries[:end] if entry.kind == "started"} - {new.place}
    results = [e for e in log.entries[end:] if e.kind == "observation" and e.place in started]
    return _new_log([*log.entries[:end], new, *results])


def _new_log(entries: list[Event]) -> RunLog:
    # A decision is copied only together with its call's result. Otherwise one approval could run
    # a tool once in every fork, so the fork asks again.
    settled = {entry.place for entry in entries if entry.kind == "observation"}
    return RunLog(entry for entry in entries if entry.kind != "decision" or entry.place in settled)
