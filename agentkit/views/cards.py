"""Each event as a card, and a run as a column of them."""

from collections.abc import Sequence

from agentkit.core import Event
from agentkit.views import wording
from agentkit.views.exchange import exchange
from agentkit.views.markup import escape, folded, muted, verbatim

# Every card also has a title, so nothing rests on colour alone.
COLOURS = {
    "thought": "#7c5cd6",
    "action": "#2b7de9",
    "observation": "#12917e",
    "answer": "#2e9e44",
    "approval": "#d97706",
    "prompt": "#d97706",
    "warning": "#d97706",
    "error": "#dc2626",
}
# Each request holds the whole conversation, so a long trace opens only its latest cards.
MOST_OPENABLE = 60


def card(event: Event, openable: bool = True) -> str:
    colour = COLOURS.get("error" if event.fields.get("error") else event.kind, "#808a99")
    style = f"border-left:4px solid {colour};background:{colour}18;border-radius:4px;padding:6px 10px;margin:6px 0"
    number = f"{event.seq}. " if event.seq else ""
    parts = [
        f"<b>{number}{escape(wording.title(event))}</b> &nbsp;{muted(wording.author(event))}",
        verbatim(wording.body(event), code=event.kind in ("action", "approval")),
    ]
    if event.reply and event.reply.reasoning and event.reply.reasoning != wording.body(event):
        reasoning = folded("Reasoning", verbatim(event.reply.reasoning))
        parts.append(reasoning if event.kind == "thought" else "")
    if event.reply and openable:
        parts.append(folded("Request and raw reply", exchange(event.reply)))
    kind = escape(event.kind)
    return f'<div class="ak-card" data-kind="{kind}" style="{style}">{"".join(parts)}</div>'


def trace(task: str, events: Sequence[Event], status: str) -> str:
    cards = [card(event, event.seq > len(events) - MOST_OPENABLE) for event in events]
    footer = f'<div class="ak-status">{muted(f"{status} · {len(events)} events")}</div>'
    return f'<div class="ak-trace"><b>Task</b>{verbatim(task)}{"".join(cards)}{footer}</div>'
