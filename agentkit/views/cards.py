"""Each event as a card, and a run as a column of them."""

from collections.abc import Callable, Sequence

from agentkit.core import Event, Message
from agentkit.host.language import gettext
from agentkit.patterns.about import card_for
from agentkit.views import advice, wording
from agentkit.views.diff import diff_html, is_a_patch, patch_html
from agentkit.views.exchange import exchange, traffic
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
    "approval": "#d97706",
    "prompt": "#d97706",
    "choice": "#d97706",
    "warning": "#d97706",
    "error": "#dc2626",
}
GREY = "#808a99"
# Each request holds the whole conversation, so a long trace opens only its latest cards.
MAX_OPENABLE_CARDS = 60
_CARD = "border-radius:4px;padding:6px 10px;margin:6px 0;line-height:1.4"


Extra = Callable[[Event], str]  # what a card gets in place of its folded request


def card(event: Event, extra: str = "") -> str:
    own_colour = escape(own.colour) if (own := card_for(event)) else ""
    kind = "choice" if advice.needs_a_model(event) else event.kind
    colour = COLOURS.get("error" if event.fields.get("error") else kind, own_colour or GREY)
    style = f"border-left:4px solid {colour};background:{colour}18;{_CARD}"
    number, body = f"{event.seq}. " if event.seq else "", wording.body(event)
    parts = [
        f"<b>{number}{escape(wording.title(event))}</b> &nbsp;{muted(wording.byline(event))}",
        _body(event, body) if body else "",
        verbatim(footnote) if (footnote := wording.footnote(event)) else "",
    ]
    if previous := wording.previous_text(event):
        parts += [muted(gettext("Changes since the last draft")), diff_html(previous, body)]
    if event.kind == "thought" and event.reply and event.reply.reasoning not in ("", body):
        parts.append(folded(gettext("Reasoning"), verbatim(event.reply.reasoning)))
    look = f'class="ak-card" data-kind="{escape(kind)}" style="{style}"'
    return f"<div {look}>{''.join(parts)}{extra}</div>"


def _body(event: Event, text: str) -> str:
    if event.kind == "observation" and is_a_patch(text):
        return patch_html(text)
    is_code = (look := card_for(event)) and look.is_code
    return verbatim(text, code=bool(is_code) or event.kind in ("action", "approval", "node"))


def card_by_itself(event: Event) -> str:
    """As a notebook cell's output, a plan comes with its graph."""
    graph = plan_graph([event])
    return card(event, (graph._repr_html_() if graph else "") + _folded_request(event))


def trace(
    task: str,
    events: Sequence[Event],
    status: str,
    tail: str = "",
    extra: Extra | None = None,
    history: Sequence[Message] = (),
) -> str:
    status = status_to_show(status, events)
    parts = [
        task_and_history(task, history),
        column(events, task, extra),
        tail,
        footer(status, len(events)),
    ]
    return f'<div class="ak-trace">{"".join(parts)}</div>'


def task_and_history(task: str, history: Sequence[Message] = ()) -> str:
    turns = (muted(gettext(turn["role"])) + verbatim(turn.get("content")) for turn in history)
    earlier = f'<div class="ak-history" style="opacity:.8">{"".join(turns)}</div>' * bool(history)
    return f"{earlier}<b>{gettext('Task')}</b>{verbatim(task)}"


def column(events: Sequence[Event], task: str, extra: Extra | None = None, after: int = 0) -> str:
    def request_of(event: Event) -> str:
        # A reply's later cards would only repeat it.
        is_first = (
            event.seq == 1 or not event.reply or events[event.seq - 2].reply is not event.reply
        )
        if not (is_first and event.seq > len(events) - MAX_OPENABLE_CARDS):
            return ""
        return _folded_request(event, events[: event.seq - 1], task)

    return "".join(card(event, (extra or request_of)(event)) for event in events[after:])


def status_to_show(status: str, events: Sequence[Event]) -> str:
    """To its reader, a run that lacks a recording waits for a choice, and has not failed."""
    return "waiting" if status == "failed" and advice.needs_a_model(events[-1]) else status


def footer(status: str, count: int) -> str:
    events = gettext("1 event") if count == 1 else gettext("{count} events", count=count)
    return f'<div class="ak-status">{muted(f"{gettext(status)} · {events}")}</div>'


def _folded_request(event: Event, earlier: Sequence[Event] | None = None, task: str = "") -> str:
    if messages := traffic(event):
        return folded(gettext("The protocol's messages"), messages)
    if not event.reply or event.fields.get("is_progress"):
        return ""
    summary = (
        gettext("The whole request") if event.kind == "prompt" else gettext("Request and raw reply")
    )
    return folded(summary, exchange(event.reply, earlier, task))
