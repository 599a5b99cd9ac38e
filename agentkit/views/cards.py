"""Each event as a card, and a run as a column of them."""

from collections.abc import Sequence

from agentkit.core import Event
from agentkit.views import wording
from agentkit.views.diff import diff_html
from agentkit.views.exchange import exchange
from agentkit.views.markup import escape, folded, muted, verbatim
from agentkit.views.plan_graph import plan_graph

# Every card also has a title, so nothing rests on colour alone.
COLOURS = {
    "thought": "#7c5cd6",
    "action": "#2b7de9",
    "observation": "#12917e",
    "answer": "#2e9e44",
    "plan": "#0e7490",
    "critique": "#c2418c",
    "classification": "#7c5cd6",
    "route": "#0e7490",
    "review": "#c2418c",
    "approval": "#d97706",
    "prompt": "#d97706",
    "warning": "#d97706",
    "error": "#dc2626",
}
# Each request holds the whole conversation, so a long trace opens only its latest cards.
MOST_OPENABLE = 60
_CARD = "border-radius:4px;padding:6px 10px;margin:6px 0;line-height:1.4"


def card(event: Event, openable: bool = True, picture: str = "") -> str:
    colour = COLOURS.get("error" if event.fields.get("error") else event.kind, "#808a99")
    style = f"border-left:4px solid {colour};background:{colour}18;{_CARD}"
    number, body = f"{event.seq}. " if event.seq else "", wording.body(event)
    parts = [
        f"<b>{number}{escape(wording.title(event))}</b> &nbsp;{muted(wording.byline(event))}",
        verbatim(body, code=event.kind in ("action", "approval", "node")) if body else "",
        picture,
    ]
    if previous := event.fields.get("previous"):
        parts += [muted("Changes since the last draft"), diff_html(str(previous), body)]
    if event.kind == "thought" and event.reply and event.reply.reasoning not in ("", body):
        parts.append(folded("Reasoning", verbatim(event.reply.reasoning)))
    if event.reply and openable and not event.fields.get("is_progress"):
        summary = "The whole request" if event.kind == "prompt" else "Request and raw reply"
        parts.append(folded(summary, exchange(event.reply)))
    kind = escape(event.kind)
    return f'<div class="ak-card" data-kind="{kind}" style="{style}">{"".join(parts)}</div>'


def card_by_itself(event: Event) -> str:
    """As a notebook cell's output, a plan comes with its graph."""
    graph = plan_graph([event])
    return card(event, picture=graph._repr_html_() if graph else "")


def trace(task: str, events: Sequence[Event], status: str, tail: str = "") -> str:
    cards = [card(event, event.seq > len(events) - MOST_OPENABLE) for event in events]
    count = f"{len(events)} event{'s' * (len(events) != 1)}"
    footer = f'<div class="ak-status">{muted(f"{status} · {count}")}</div>'
    return f'<div class="ak-trace"><b>Task</b>{verbatim(task)}{"".join(cards)}{tail}{footer}</div>'
