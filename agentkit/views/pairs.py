"""Two runs drawn side by side, from the first event at which they differ."""

from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.views import bylines, cards, wording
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
    are_alike = shared == len(left.events) == len(right.events) and not (left.tail or right.tail)
    if shared and are_alike:
        divider = gettext("So far, the two runs are the same.")
    has_parting = bool(shared) or _begin_with_same_request(left, right)
    columns = "".join(
        _column(side, other, shared, has_parting) for side, other in [(left, right), (right, left)]
    )
    marker = " data-alike" if are_alike else ""
    return (
        f'<div class="ak-trace">{task}'
        f"{cards.column(left.events[:shared], left.task, left.extra)}"
        f'<div style="text-align:center">{muted(divider)}</div>'
        f'<div class="ak-pair" style="display:flex;gap:10px"{marker}>{columns}</div></div>'
    )


def _column(side: Side, other: Side, shared: int, has_parting: bool) -> str:
    """Draw one run. The card at which it parts from the other is kept apart from the later ones."""
    task = "" if side.task == other.task else verbatim(side.task)
    parting_end = shared + 1 if has_parting else shared
    parting = cards.column(side.events[:parting_end], side.task, side.extra, shared)
    if parting:
        parting = f'<div class="ak-parting" tabindex="0">{parting}</div>'
    later = cards.column(side.events, side.task, side.extra, parting_end)
    current = max(0, _current_seq(side, other) - parting_end)
    return (
        f'<div class="ak-side" data-current="{current}" style="flex:1 1 200px;min-width:0">'
        f"<header><b>{escape(side.name)}</b><div>{muted(side.cost)}</div></header>{parting}"
        f'<div class="ak-later" tabindex="0">{task}{later}{side.tail}'
        f"{cards.footer(side.status, side.events)}</div></div>"
    )


def _current_seq(side: Side, other: Side) -> int:
    """Choose the event to keep in view. A finished run keeps pace with one that is stepping."""
    if side.status == "done" and other.status != "done":
        return min(len(side.events), len(other.events))
    return len(side.events)


def _begin_with_same_request(left: Side, right: Side) -> bool:
    """Say whether the runs part at their very first reply, as a fork at event 1 does."""
    if not (left.events and right.events):
        return False
    first, other_first = _fingerprint(left.events[0]), _fingerprint(right.events[0])
    return bool(first) and first == other_first


def shared_events(left: Sequence[Event], right: Sequence[Event]) -> int:
    """Count the events with which both runs begin."""
    for index, (event, other) in enumerate(zip(left, right, strict=False)):
        if _comparison_key(event) != _comparison_key(other):
            return index
    return min(len(left), len(right))


def _comparison_key(event: Event) -> object:
    return event.kind, event.place, _fingerprint(event), wording.body(event), bylines.author(event)


def _fingerprint(event: Event) -> str:
    return event.request.fingerprint if event.request else ""
