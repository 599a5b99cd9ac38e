"""Inside one step: what was asked, what came back, and what was made of it."""

import json
from collections.abc import Sequence

from agentkit.core import Event, Reply
from agentkit.host.language import gettext
from agentkit.views import wording
from agentkit.views.exchange import exchange, traffic
from agentkit.views.markup import heading, muted, verbatim


def inside(event: Event, events: Sequence[Event], task: str) -> str:
    parts = [heading(f"{event.seq}. {wording.title(event)}", wording.byline(event))]
    if event.reply and _comes_from_its_reply(event):
        parts.append(exchange(event.reply, events[: event.seq - 1], task))
        parts.append(_parsed_from(event.reply, events) if event.kind != "prompt" else "")
    else:
        parts.append(_without_a_model(event, events))
    return f'<div class="ak-inside">{"".join(parts)}</div>'


def _comes_from_its_reply(event: Event) -> bool:
    """A call that code has fixed only comes after one."""
    is_a_fixed_call = event.kind == "action" and event.fields.get("by") == "pattern"
    return not (is_a_fixed_call or event.fields.get("is_progress"))


def _parsed_from(reply: Reply, events: Sequence[Event]) -> str:
    made = [e for e in events if e.reply is reply and _comes_from_its_reply(e)]
    parsed = (f"{wording.title(e)}: {wording.body(e)}" for e in made if e.kind != "repair")
    repairs = [wording.body(event) for event in made if event.kind == "repair"]
    return (
        heading(gettext("Parsed so far"))
        + "".join(map(verbatim, parsed))
        + heading(gettext("Repaired"))
        + ("".join(map(verbatim, repairs)) or muted(gettext("Nothing had to be repaired.")))
    )


def _without_a_model(event: Event, events: Sequence[Event]) -> str:
    calls = (wording.body(e) for e in events if e.place == event.place and e.kind == "action")
    call = next(calls, "")
    logged = {name: value for name, value in event.fields.items() if name != "traffic"}
    fields = json.dumps(logged, ensure_ascii=False, indent=1)
    return (
        f"<div>{muted(gettext('No model wrote this event.'))}</div>"
        + (heading(gettext("The call")) + verbatim(call, code=True)) * bool(call)
        + traffic(event)
        + heading(gettext("As it stands in the log"))
        + verbatim(fields, code=True)
    )
