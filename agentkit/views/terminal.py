"""Each event as lines of plain text."""

import re
import textwrap

from agentkit.core import Ask, Event
from agentkit.tools import describe
from agentkit.views import wording
from agentkit.views.diff import diff_text

# A tool's result must not be able to move the cursor or clear the screen.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def lines(event: Event) -> str:
    byline = wording.byline(event)
    head = f"{event.seq}. {wording.title(event)}" + (f"  [{byline}]" if byline else "")
    body = wording.body(event)
    if previous := event.fields.get("previous"):
        body += f"\nChanges: {diff_text(str(previous), body)}"
    return printable(f"{head}\n{textwrap.indent(body, '   ')}" if body else head)


def request(event: Event) -> str:
    """All that the model is given."""
    asked = event.request or Ask([])
    turns = [
        f"--- {message['role']}\n{wording.message_text(message)}" for message in asked.messages
    ]
    return printable("\n".join(turns + [f"--- tools\n{describe(asked.tools)}"] * bool(asked.tools)))


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))
