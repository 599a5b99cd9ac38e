"""The small print beside an event's title, which says who wrote it.

Every byline says whether a model's words are live, recorded, scripted or from somebody's log. The
model's name is given once for a run, and after that only where another model writes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from agentkit.core import Event, Phrase, Reply
from agentkit.core.events import WHOLE_RUN
from agentkit.core.phrase import message_of
from agentkit.host.language import gettext, translate
from agentkit.views.labels import translate_label

LOGGED = "log"  # the `source` of whatever was read from a log of chat messages
# What a byline says for some values of an event's `by` field.
AUTHORS = {
    "person": Phrase("written by a person"),
    "pattern": Phrase("written by the pattern"),
    "flow": Phrase("flow"),
    "the program": Phrase("the program"),
}
# The same for a message in a log, where `by` is its role.
LOGGED_AUTHORS = {
    "user": Phrase("the log's user"),
    "system": Phrase("the log's program"),
    "developer": Phrase("the log's program"),
}
MAX_BRANCH_NUMBERS = 6  # a pattern that calls itself may nest its branches very deeply


def byline(event: Event, with_model: bool = True) -> str:
    """Return an event's branch, the purpose of its request, and its author."""
    if event.fields.get("is_progress"):  # this is only the pattern's bookkeeping
        return _branch(event)
    return ", ".join(filter(None, [_branch(event), _purpose(event), *_credits(event, with_model)]))


def is_logged(event: Event) -> bool:
    """Say whether the event was read from a log of chat messages."""
    return (event.reply.source if event.reply else event.fields.get("source")) == LOGGED


def needs_model_name(event: Event, events: Sequence[Event]) -> bool:
    """Say whether a reader must be told which model wrote this one of a run's `events`.

    That is so for the first event that a model wrote, for each event by any other model, and where
    the first model takes over again.
    """
    model = model_of(event)
    if not model:
        return False
    earlier = events[: max(event.seq - 1, 0)]
    return model != first_model(earlier) or model != first_model(reversed(earlier))


def first_model(events: Iterable[Event]) -> str:
    """Return the name of the first model that wrote one of these events, if any did."""
    return next(filter(None, map(model_of, events)), "")


def model_of(event: Event) -> str:
    """Return the name of the model that wrote an event. It is empty if no real model did."""
    reply = _reply_that_wrote(event)
    if not reply or event.fields.get("is_progress"):
        return ""
    return reply.model if reply.source in ("live", "recorded", LOGGED) else ""


def with_pointer(event: Event, events: Sequence[Event]) -> Event:
    """Have a watched program's answer point to the card that already shows its last reply."""
    if event.kind != "answer" or event.place != WHOLE_RUN or not event.reply:
        return event
    earlier = events[: event.seq - 1]
    shown = [each for each in earlier if each.reply is event.reply and each.kind != "prompt"]
    return replace(event, fields=event.fields | {"same_as": shown[-1].seq}) if shown else event


def repeats_a_reply(event: Event) -> bool:
    """Say whether this is a watched program's answer, whose words an earlier card already shows."""
    return event.kind == "answer" and "same_as" in event.fields


def _written_by(event: Event) -> str:
    return "agentkit" if repeats_a_reply(event) else message_of(event.fields.get("by", "model"))


def _reply_that_wrote(event: Event) -> Reply | None:
    return event.reply if _written_by(event) == "model" and event.kind != "prompt" else None


def _purpose(event: Event) -> str:
    # What a pattern writes by itself is tied to the latest request too, but does not answer it.
    if not event.request or event.fields.get("by") == "pattern":
        return ""
    return translate_label(event.request.purpose)


def _branch(event: Event) -> str:
    """Return a label such as "branch 2" for an event inside a Parallel."""
    numbers = [part.rpartition(".")[2] for part in event.scope.split("/")[1:]]
    if len(numbers) > MAX_BRANCH_NUMBERS:
        numbers = ["…", *numbers[1 - MAX_BRANCH_NUMBERS :]]
    return gettext("branch {number}", number=".".join(numbers)) if numbers else ""


def _credits(event: Event, with_model: bool) -> list[str]:
    """Name the event's author, and whoever approved or rejected the call behind it."""
    who = event.fields.get("approved_by") or event.fields.get("rejected_by")
    if event.kind != "observation" or not who:
        return [author(event, with_model)]
    if who == "person":
        who = Phrase("a person")
    if "rejected_by" in event.fields:
        rejection = gettext("rejected by {who}", who=who)
        return [rejection, author(event)] if "edited" in event.fields else [rejection]
    if "edited_args" in event.fields:
        return [author(event), gettext("edited and approved by {who}", who=who)]
    return [author(event), gettext("approved by {who}", who=who)]


def author(event: Event, with_model: bool = True) -> str:
    """Say who wrote an event."""
    if reply := _reply_that_wrote(event):
        return reply_author(reply, with_model)
    by = _written_by(event)
    if by == "tool":
        name = event.fields.get("tool")
        return gettext("tool: {name}", name=name) if name else gettext("a tool")
    if is_logged(event):
        return translate(LOGGED_AUTHORS.get(by, by))
    return "" if by == "model" else translate(AUTHORS.get(by, by))


def reply_author(reply: Reply, with_model: bool = True) -> str:
    """Say where a reply came from, so that a recorded or scripted one never looks live."""
    match reply.source:
        case "live" if with_model:
            return gettext("live: {model}", model=reply.model)
        case "live":
            return gettext("model (live)")
        case "recorded" if with_model:
            return gettext("recorded from {model}", model=reply.model)
        case "recorded":
            return gettext("model (recorded)")
        case "log" if with_model and reply.model:
            return gettext("the log's assistant: {model}", model=reply.model)
        case "log":
            return gettext("the log's assistant")
        case "person":
            return gettext("written by a person")
        case "scripted":
            return gettext("scripted")
    return reply.source
