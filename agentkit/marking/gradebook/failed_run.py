"""Draw a student's failed run. Its text came out of the sandbox, so it is not to be trusted.

The run is only read as a log. No `Run` is made, so no pattern, tool or model that it names is used.
"""

from agentkit.core.log import Log
from agentkit.host.language import gettext
from agentkit.marking.gradebook.page import label
from agentkit.storage.notes import normalise_note
from agentkit.storage.saved_run import SavedRun
from agentkit.views import cards
from agentkit.views.markup import escape

MAX_CARDS = 60
MAX_CHARACTERS = 1_000_000
MAX_CHARACTERS_WITH_REQUESTS = 100_000  # A message is stored once, but every request shows it.


def failed_run_html(text: str, is_open: bool) -> str:
    if len(text) > MAX_CHARACTERS:
        return label(gettext("Your run cannot be shown, because it is too long."))
    try:
        inside = _draw(SavedRun.from_text(text, ""), len(text) <= MAX_CHARACTERS_WITH_REQUESTS)
    except Exception:  # Whatever is wrong with one run, the class must get its feedback.
        return label(gettext("Your run cannot be shown, because its record is damaged."))
    summary = f"<summary>{escape(gettext('Your run that failed'))}</summary>"
    return f'<details class="run"{" open" if is_open else ""}>{summary}{inside}</details>'


def _draw(run: SavedRun, with_requests: bool) -> str:
    log = Log(map(normalise_note, run.entries))
    events = log.events[:MAX_CARDS]
    parts = []
    if any(reply.source == "scripted" for reply in log.replies):
        parts.append(label(gettext("Its model was scripted: the check chose what it would reply.")))
    parts.append(cards.task_and_history(run.task))
    if with_requests:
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
