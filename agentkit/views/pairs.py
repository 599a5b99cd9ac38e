"""Two runs drawn side by side, from the first event at which they differ."""

from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.views import cards, wording
from agentkit.views.markup import escape, muted, verbatim


class Side(NamedTuple):
    """One of the two runs. `tail` and `extra` are as in `cards.trace`."""

    name: str
    task: str
    events: Sequence[Event]
    status: str
    cost: str
    tail: str = ""
    extra: cards.Extra | None = None


def side_by_side(left: Side, right: Side) -> str:
    is_same_task = left.task == right.task
    task = cards.task_and_history(left.task) if is_same_task else ""
    shared = shared_events(left.events, right.events) if is_same_task else 0
    divider = gettext("They part after event {seq}.", seq=shared) if shared else ""
    columns = "".join(_column(side, shared, with_task=not is_same_task) for side in (left, right))
    return (
        f'<div class="ak-trace">{task}'
        f"{cards.column(left.events[:shared], left.task, left.extra)}"
        f'<div style="text-align:center">{muted(divider)}</div>'
        f'<div class="ak-pair" style="display:flex;gap:10px">{columns}</div></div>'
    )


def _column(side: Side, shared: int, with_task: bool) -> str:
    task = verbatim(side.task) if with_task else ""
    return (
        '<div class="ak-side" tabindex="0" style="flex:1 1 200px;min-width:0">'
        f"<header><b>{escape(side.name)}</b><div>{muted(side.cost)}</div></header>{task}"
        f"{cards.column(side.events, side.task, side.extra, shared)}{side.tail}"
        f"{cards.footer(side.status, side.events)}</div>"
    )


def shared_events(left: Sequence[Event], right: Sequence[Event]) -> int:
    """Count the events with which both runs begin."""
    for index, (event, other) in enumerate(zip(left, right, strict=False)):
        if _comparison_key(event) != _comparison_key(other):
            return index
    return min(len(left), len(right))


def _comparison_key(event: Event) -> object:
    fingerprint = event.request.fingerprint if event.request else ""
    return event.kind, event.place, fingerprint, wording.body(event), wording.author(event)
