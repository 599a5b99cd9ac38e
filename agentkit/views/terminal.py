"""Each event as lines of plain text."""

import textwrap

from agentkit.core import Ask, Event
from agentkit.tools import describe
from agentkit.views import advice, wording
from agentkit.views.diff import diff_text
from agentkit.views.markup import for_a_terminal as printable

__all__ = ["lines", "printable", "request"]


def lines(event: Event) -> str:
    byline = wording.byline(event)
    head = f"{event.seq}. {wording.title(event)}" + (f"  [{byline}]" if byline else "")
    with advice.read_in("terminal"):
        body = wording.body(event)
    if previous := wording.previous_text(event):
        body += f"\nChanges: {diff_text(previous, body)}"
    return printable(f"{head}\n{textwrap.indent(body, '   ')}" if body else head)


def request(event: Event) -> str:
    """All that the model is given."""
    asked = event.request or Ask([])
    turns = [
        f"--- {message['role']}\n{wording.message_text(message)}" for message in asked.messages
    ]
    return printable("\n".join(turns + [f"--- tools\n{describe(asked.tools)}"] * bool(asked.tools)))
