"""The inside of one step: the request, the raw reply, and what was parsed from the reply."""

import json
from collections.abc import Sequence

from agentkit.core import Event, Reply
from agentkit.host.language import gettext
from agentkit.views import wording
from agentkit.views.bylines import byline, is_logged
from agentkit.views.exchange import exchange, other_logged_fields, traffic
from agentkit.views.markup import heading, muted, verbatim


def inside(event: Event, events: Sequence[Event], task: str) -> str:
    # The model is named further down, beside its raw reply.
    parts = [heading(f"{event.seq}. {wording.title(event)}", byline(event, with_model=False))]
    if event.reply and _comes_from_its_reply(event):
        parts.append(exchange(event.reply, events[: event.seq - 1], task))
        if event.kind != "prompt" and not is_logged(event):
            parts.append(_parsed_from(event.reply, events))
    elif is_logged(event):  # a model may have played its user, so we cannot say that none wrote it
        parts += [_its_call(event, events), heading(gettext("Message"))]
        parts += [verbatim(wording.body(event)), other_logged_fields(event)]
    else:
        parts.append(_without_a_model(event, events))
    return f'<div class="ak-inside">{"".join(parts)}</div>'


def _comes_from_its_reply(event: Event) -> bool:
    """Say whether the event was made from its reply. Some events merely come after a reply."""
    is_call_by_pattern = event.kind == "action" and event.fields.get("by") == "pattern"
    return not (is_call_by_pattern or event.fields.get("is_progress"))


def _parsed_from(reply: Reply, events: Sequence[Event]) -> str:
    parsed, repairs = "", ""
    for event in events:
        if event.reply is not reply or not _comes_from_its_reply(event):
            continue
        if event.kind == "repair":
            repairs += verbatim(wording.body(event))
        else:
            parsed += verbatim(f"{wording.title(event)}: {wording.body(event)}")
    return (
        heading(gettext("Parsed so far"))
        + parsed
        + heading(gettext("Repaired"))
        + (repairs or muted(gettext("Nothing had to be repaired.")))
    )


def _its_call(event: Event, events: Sequence[Event]) -> str:
    actions = (other for other in events if other.place == event.place and other.kind == "action")
    if action := next(actions, None):
        return heading(gettext("The call")) + verbatim(wording.body(action), code=True)
    return ""


def _without_a_model(event: Event, events: Sequence[Event]) -> str:
    fields = {name: value for name, value in event.fields.items() if name != "traffic"}
    parts = [
        f"<div>{muted(gettext('No model wrote this event.'))}</div>",
        _its_call(event, events),
        traffic(event),
        heading(gettext("As it stands in the log")),
        verbatim(json.dumps(fields, ensure_ascii=False, indent=1), code=True),
    ]
    return "".join(parts)
