"""Everybody who is on the page. A visit is dropped some time after its tab has gone."""

import math
import time
from dataclasses import dataclass
from functools import partial
from threading import Lock

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Student
from agentkit.host.keys import forget_key
from agentkit.page.state.memory import MemoryStore, VisitorMemory
from agentkit.page.state.menu import Menu
from agentkit.page.state.visit import Visit
from agentkit.player import Player
from agentkit.run import Run
from agentkit.settings import Settings

AFTER_CLOSING_SECONDS = 300  # long enough for a reload on bad wifi
SILENCE_FACTOR = 24  # a tab that has only gone quiet may be on a sleeping laptop
MAX_TABS_PER_STUDENT = 4
OPEN_TABS_ARE_HEARD_SECONDS = 60


class TooManyTabs(Exception):
    """All of this student's tabs are in use, and a new one must not wipe one of them."""


@dataclass
class TrackedVisit:
    visit: Visit
    expires_at: float = 0.0
    last_seen: float = 0.0


class Visits:
    def __init__(self, menu: Menu, classroom: Classroom | None, watched: Run | None = None) -> None:
        self.menu, self.classroom = menu, classroom
        self._tracked: dict[tuple[Student | None, str], TrackedVisit] = {}
        self._lock, self._memory_store = Lock(), MemoryStore()
        chosen = Settings().number("AGENTKIT_VISIT_SECONDS", 1, 86_400)
        self.grace_seconds = chosen or AFTER_CLOSING_SECONDS
        self.watching = Player(watched, self.notify_class) if watched else None
        if classroom:
            classroom.on_change, lesson = self._notify_queue, classroom.workspace_of(None)
            lesson.player, lesson.is_blank = self.watching, not self.watching
            lesson.on_change = self.notify_class

    @property
    def all(self) -> list[Visit]:
        return [tracked.visit for tracked in list(self._tracked.values())]

    def of(self, student: Student | None, tab: str, visitor: str = "") -> Visit:
        """By seat as well as by tab, so that to know another's tab is of no use."""
        with self._lock:
            tracked = self._tracked.get((student, tab)) or self._add(student, tab, visitor or tab)
            tracked.last_seen = time.monotonic()
            tracked.expires_at = tracked.last_seen + self.grace_seconds * SILENCE_FACTOR
            return tracked.visit

    def closed(self, student: Student | None, tab: str) -> None:
        if tracked := self._tracked.get((student, tab)):
            tracked.expires_at, tracked.last_seen = time.monotonic() + self.grace_seconds, -math.inf

    def present(self) -> set[Student | None]:
        tracked_visits = list(self._tracked.items())
        return {student for (student, _), tracked in tracked_visits if _is_open(tracked)}

    def drop_expired(self) -> int:
        with self._lock:
            over = [
                key
                for key, tracked in self._tracked.items()
                if tracked.expires_at < time.monotonic()
            ]
            for key in over:
                self._drop(key)
        return len(over)

    def release_key(self, key: str) -> None:
        if all(visit.preferences.key != key for visit in self.all):
            forget_key(key)
            Settings()  # which remembers its own keys again, in case it was one of those

    def _add(self, student: Student | None, tab: str, visitor: str) -> TrackedVisit:
        theirs = [key for key in self._tracked if student and key[0] is student]
        if len(theirs) >= MAX_TABS_PER_STUDENT:
            oldest = min(theirs, key=lambda key: self._tracked[key].expires_at)
            if _is_open(self._tracked[oldest], self.grace_seconds):
                raise TooManyTabs
            self._drop(oldest)
        memory = VisitorMemory(self._memory_store, visitor)
        tracked = self._tracked[student, tab] = TrackedVisit(
            Visit(self.menu, self.classroom, student, memory)
        )
        if self.classroom:
            if student:
                tracked.visit.workspace.on_change = partial(self._notify_tabs_of, student)
            tracked.visit.notify_others = tracked.visit.workspace.on_change
        if self.watching and not student:
            tracked.visit.watch(self.watching)
        return tracked

    def _drop(self, key: tuple[Student | None, str]) -> None:
        visit = self._tracked.pop(key).visit
        if not (
            self.classroom or visit.is_watching
        ):  # a class's desks and a program outlive any tab
            visit.reset()
        elif visit.preferences.own_model:  # but a key does not
            visit.workspace.forget(visit.preferences.own_models)
        self.release_key(visit.preferences.key)

    def notify_class(self) -> None:
        """The lesson, or a question about it, has changed."""
        if self.classroom:
            self.classroom.polls.sync(self.classroom.lesson)
            self.classroom.drawn_html = {}
        for visit in self.all:
            visit.notifier.notify()

    def _notify_tabs_of(self, student: Student) -> None:
        for visit in self.all:
            if visit.student is student:
                visit.notifier.notify()

    def _notify_queue(self) -> None:
        """The wait of a student who is busy may have changed."""
        for visit in self.all:
            if visit.student and visit.player and visit.player.presses.is_busy:
                visit.notifier.notify()


def _is_open(tracked: TrackedVisit, seconds: float = math.inf) -> bool:
    return time.monotonic() - tracked.last_seen < min(seconds, OPEN_TABS_ARE_HEARD_SECONDS)
