"""Draw a student's failed run. Its text came out of the sandbox, so it is not to be trusted.

The run is only read as a log. No `Run` is made, so no pattern, tool or model that it names is used.
"""

from collections.abc import Sequence

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.language import gettext
from agentkit.marking.gradebook.page import label
from agentkit.storage.notes import normalise_note
from agentkit.storage.saved_run import SavedRun
from agentkit.views import cards
from agentkit.views.markup import escape

MAX_CARDS = 60
MAX_REQUEST_CHARACTERS = 300_000  # A short file can repeat one long message in many requests.


def failed_run_html(text: str, is_open: bool) -> str:
    try:
        inside = _draw(SavedRun.from_text(text, ""))
    except Exception:  # Whatever is wrong with one run, the class must get its feedback.
        return label(gettext("Your run cannot be shown, because its record is damaged."))
    summary = f"<summary>{escape(gettext('Your run that failed'))}</summary>"
    return f'<details class="run"{" open" if is_open else ""}>{summary}{inside}</details>'


def _draw(run: SavedRun) -> str:
    log = Log(map(normalise_note, run.entries))
    events = log.events[:MAX_CARDS]
    parts = []
    if log.replies and all(reply.source == "scripted" for reply in log.replies):
        parts.append(label(gettext("Its model was scripted: the check chose every reply.")))
    parts.append(cards.task_and_history(run.task))
    if _has_short_requests(events):
        parts.append(cards.column(events, run.task))
    else:
        parts.append(cards.column(events, run.task, extra=lambda event: ""))
        parts.append(label(gettext("Its requests are too long to be shown.")))
    if len(log.events) > MAX_CARDS:
        remark = gettext(
            "Only the first {shown} of its {count} events are shown.",
            shown=MAX_CARDS,
            count=len(log.events),
        )
        parts.append(label(remark))
    return "".join(parts)


def _has_short_requests(events: Sequence[Event]) -> bool:
    size = 0
    for reply in (event.reply for event in events if event.reply):
        for message in reply.request.messages:
            size += len(str(message))
            if size > MAX_REQUEST_CHARACTERS:
                return False
    return True
