"""The log: all that happened in a run, in order. Entries are added and never changed."""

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
        self.entries: list[Event] = []
        self.events: list[Event] = []  # the entries that are shown
        self.questions: dict[Place, Event] = {}  # those that wait for a person
        self.broken_replies: list[Event] = []  # those that break their schema, until dealt with
        self._by_place: dict[Place, list[Event]] = {}
        self._last_messages: dict[str, list[Message]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Event) -> Event:
        if entry.kind in ("approval", "decision"):
            entry = replace(entry, fields=entry.fields | {"id": self._question_id(entry)})
        if entry.kind not in BOOKKEEPING:
            entry = replace(entry, seq=len(self.events) + 1)
            self.events.append(entry)
        self.entries.append(entry)
        if entry.kind != "error":  # an error settles nothing: resuming tries that place again
            self._by_place.setdefault(entry.place, []).append(entry)
            self.questions.pop(entry.place, None)
        if entry.kind in ("approval", "prompt"):
            self.questions[entry.place] = entry
        self.broken_replies = [old for old in self.broken_replies if not _deals_with(entry, old)]
        if entry.kind == "reply" and entry.reply and entry.reply.schema_error:
            self.broken_replies.append(entry)
        return entry

    def use_approval(self, decision: Event) -> bool:
        """Say whether this approval is still unused. A log that has copies must ask them."""
        return True

    def _question_id(self, entry: Event) -> str:
        """A call may be asked about again after a crash, and the first answer must not count."""
        here = [*self._by_place.get(entry.place, []), entry]
        number = sum(each.kind == "approval" for each in here)
        return entry.place.id if number <= 1 else f"{entry.place.id}#{number}"

    def first(self, place: Place) -> Event | None:
        return next(iter(self._by_place.get(place, [])), None)

    def last(self, place: Place, kind: str = "") -> Event | None:
        """The latest entry at a place; with `kind`, the latest of that kind."""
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
        """Copy a request, since its pattern goes on to change the messages.

        A request mostly begins with the one before it, and then they share that part.
        """
        shared = self._last_messages.get(scope, [])
        if request.messages[: len(shared)] != shared:
            shared = []
        self._last_messages[scope] = shared + deepcopy(request.messages[len(shared) :])
        return replace(request, messages=self._last_messages[scope])


def _deals_with(entry: Event, broken: Event) -> bool:
    """Say whether this entry reports or repairs a broken reply, or asks for a better one."""
    is_in_its_branch = entry.scope == broken.scope
    if entry.kind == "reply" and entry.request and broken.request:
        return is_in_its_branch and entry.request.schema == broken.request.schema
    is_a_note = entry.fingerprint == entry.kind
    is_about_it = entry.reply is broken.reply or (is_in_its_branch and not entry.reply)
    return is_a_note and is_about_it and entry.kind in ("observation", "repair")
