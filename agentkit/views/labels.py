"""Names for the statuses and roles in a log, in the reader's language."""

from agentkit.core import Phrase
from agentkit.host.language import gettext, translate

STATUSES = {
    "waiting": Phrase("waiting"),
    "running": Phrase("running"),
    "done": Phrase("done"),
    "partial": Phrase("partial"),
    "failed": Phrase("failed"),
    "replaced": Phrase("replaced"),
    "stopped": Phrase("stopped"),
}
STATUS_MARKS = {
    "waiting": "○",
    "running": "►",
    "done": "✓",
    "partial": "◐",
    "failed": "✗",
    "replaced": "–",
}
ROLES = {"user": Phrase("user"), "assistant": Phrase("assistant"), "tool": Phrase("tool")}


def status_name(status: str) -> str:
    return translate(STATUSES.get(status, status))


def status_with_mark(status: str) -> str:
    return f"{STATUS_MARKS.get(status, '')} {status_name(status)}".strip()


def role_name(role: str) -> str:
    return translate(ROLES.get(role, role))


def translate_label(label: str) -> str:
    """Translate a label that a pattern declares, such as its title or a request's purpose.

    A pattern may write its labels as plain strings, so these are looked up too. Never pass text
    that a user, a tool or a model wrote.
    """
    return translate(label) if isinstance(label, Phrase) else gettext(label)
