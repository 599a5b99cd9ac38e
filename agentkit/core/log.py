"""The log holds everything that happened in a run, in order. An entry is never changed."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace

from agentkit.core.events import BOOKKEEPING, Event, Place
from agentkit.core.messages import Message
from agentkit.core.model import Reply
from agentkit.core.requests import Ask
from agentkit.core.tool import Json


class Log:
    def __init__(self, entries: Iterable[Event] = ()) -> None:
        self.entries: list[Event] = []  # this is the log; all the rest is worked out from it
        self.events: list[Event] = []  # the entries that are shown, without the bookkeeping
        self.questions: dict[Place, Event] = {}  # the approvals and prompts that wait for a person
        self.broken_replies: list[Event] = []  # replies that break their schema and are not fixed
        self._by_place: dict[Place, list[Event]] = {}
        self._last_messages: dict[str, list[Message]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Event) -> Event:
        """Append an entry, and return it with its number.

        `RunLog`, in run/log.py, extends this method. If the run is kept in a file, it writes each
        reply, decision, start and result to disk before it returns.
        """
        if entry.kind in ("approval", "decision"):
            entry = replace(entry, fields=entry.fields | {"id": self._question_id(entry)})
        if entry.kind not in BOOKKEEPING:
            entry = replace(entry, seq=len(self.events) + 1)
            self.events.append(entry)
        self.entries.append(entry)
        if entry.kind != "error":  # after an error, a resumed run tries that place again
            self._by_place.setdefault(entry.place, []).append(entry)
            self.questions.pop(entry.place, None)  # a later entry at its place answers a question
        if entry.kind in ("approval", "prompt"):
            self.questions[entry.place] = entry
        self.broken_replies = [old for old in self.broken_replies if not _resolves(entry, old)]
        if entry.kind == "reply" and entry.reply and entry.reply.schema_error:
            self.broken_replies.append(entry)
        return entry

    def use_approval(self, decision: Event) -> bool:
        """Mark an approval as used. Return False if another copy of the run has used it already.

        A plain log has no copies. But a saved run can be loaded twice, and both copies then hold
        the same approval. So `RunLog`, in run/log.py, overrides this method.
        """
        return True

    def _question_id(self, entry: Event) -> str:
        """Give each question about a call its own id, so that an old answer cannot be reused."""
        entries = [*self._by_place.get(entry.place, []), entry]
        number = [each.kind for each in entries].count("approval")
        return entry.place.id if number <= 1 else f"{entry.place.id}#{number}"

    def first(self, place: Place) -> Event | None:
        """Return the earliest entry at a place, if there is one."""
        return next(iter(self._by_place.get(place, [])), None)

    def last(self, place: Place, kind: str = "") -> Event | None:
        """Return the latest entry at a place or, with `kind`, the latest one of that kind."""
        entries = reversed(self._by_place.get(place, []))
        return next((entry for entry in entries if kind in ("", entry.kind)), None)

    def of_kind(self, kind: str) -> list[Event]:
        return [entry for entry in self.entries if entry.kind == kind]

    @property
    def replies(self) -> list[Reply]:
        return [entry.reply for entry in self.of_kind("reply") if entry.reply]

    @property
    def changes(self) -> list[Json]:
        """Every change that tools have made to the run's state."""
        observations = self.of_kind("observation")
        return [change for entry in observations for change in entry.fields.get("changes", [])]

    def snapshot(self, request: Ask, scope: str) -> Ask:
        """Copy a request for the log, because the pattern will go on changing its messages.

        A request usually begins with the messages of the one before it. Those are not copied again.
        """
        shared = self._last_messages.get(scope, [])
        if request.messages[: len(shared)] != shared:
            shared = []
        self._last_messages[scope] = shared + deepcopy(request.messages[len(shared) :])
        return replace(request, messages=self._last_messages[scope])


def _resolves(entry: Event, broken: Event) -> bool:
    """Say whether this entry reports or repairs a broken reply, or asks for a better one."""
    is_in_its_branch = entry.scope == broken.scope
    if entry.kind == "reply" and entry.request and broken.request:
        return is_in_its_branch and entry.request.schema == broken.request.schema
    is_about_it = entry.reply is broken.reply or (is_in_its_branch and not entry.reply)
    return entry.is_note and is_about_it and entry.kind in ("observation", "repair")
