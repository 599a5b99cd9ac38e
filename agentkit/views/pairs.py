"""Two runs side by side, from the event at which they part."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.views import cards, wording
from agentkit.views.markup import escape, muted, verbatim


class Side(NamedTuple):
    name: str
    task: str
    events: Sequence[Event]
    status: str
    cost: str
    tail: str = ""
    extra: cards.Extra | None = None


def side_by_side(left: Side, right: Side) -> str:
    same_task = left.task == right.task
    shared = shared_events(left.events, right.events) if same_task else 0
    parting = gettext("They part after event {seq}.", seq=shared) if shared else ""
    columns = "".join(
        f'<div class="ak-side" tabindex="0" style="flex:1 1 200px;min-width:0">'
        f"<header><b>{escape(side.name)}</b>"
        f"<div>{muted(side.cost)}</div></header>{'' if same_task else verbatim(side.task)}"
        f"{cards.column(side.events, side.task, side.extra, shared)}{side.tail}"
        f"{cards.footer(cards.status_to_show(side.status, side.events), len(side.events))}</div>"
        for side in (left, right)
    )
    return (
        f'<div class="ak-trace">{cards.task_and_history(left.task) * same_task}'
        f"{cards.column(left.events[:shared], left.task, left.extra)}"
        f'<div style="text-align:center">{muted(parting)}</div>'
        f'<div class="ak-pair" style="display:flex;gap:10px">{columns}</div></div>'
    )


def shared_events(left: Sequence[Event], right: Sequence[Event]) -> int:
    pairs = zip(map(_comparison_key, left), map(_comparison_key, right), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _comparison_key(event: Event) -> object:
    asked = event.request.fingerprint if event.request else ""
    return event.kind, event.place, asked, wording.body(event), wording.author(event)
