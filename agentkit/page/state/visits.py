"""Everybody who is on the page. A visit is dropped some time after its tab has gone."""

import math
import time
from dataclasses import dataclass
from functools import partial
from threading import Lock

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Seat
from agentkit.host.keys import forget_key
from agentkit.page.state.memory import Memories, VisitorsMemory
from agentkit.page.state.menu import Menu
from agentkit.page.state.visit import Visit
from agentkit.player import Player
from agentkit.run import Run
from agentkit.settings import Settings

AFTER_CLOSING_SECONDS = 300  # long enough for a reload on bad wifi
SILENCE_FACTOR = 24  # a tab that has only gone quiet may be on a sleeping laptop
MOST_TABS_A_STUDENT = 4
OPEN_TABS_ARE_HEARD_SECONDS = 60


class TooManyTabs(Exception):
    """All of this student's tabs are in use, and a new one must not wipe one of them."""


@dataclass
class Stay:
    visit: Visit
    ends_at: float = 0.0
    heard_at: float = 0.0


class Visits:
    def __init__(self, menu: Menu, room: Classroom | None, watched: Run | None = None) -> None:
        self.menu, self.room = menu, room
        self._stays: dict[tuple[Seat | None, str], Stay] = {}
        self._lock, self._memories = Lock(), Memories()
        chosen = Settings().number("AGENTKIT_VISIT_SECONDS", 1, 86_400)
        self.grace = chosen or AFTER_CLOSING_SECONDS
        self.watching = Player(watched, self.tell_the_class) if watched else None
        if room:
            room.on_change, lesson = self._tell_the_queue, room.desk_of(None)
            lesson.player, lesson.is_blank = self.watching, not self.watching
            lesson.on_change = self.tell_the_class

    @property
    def all(self) -> list[Visit]:
        return [stay.visit for stay in list(self._stays.values())]

    def of(self, seat: Seat | None, tab: str, visitor: str = "") -> Visit:
        """By seat as well as by tab, so that to know another's tab is of no use."""
        with self._lock:
            stay = self._stays.get((seat, tab)) or self._arrive(seat, tab, visitor or tab)
            stay.heard_at = time.monotonic()
            stay.ends_at = stay.heard_at + self.grace * SILENCE_FACTOR
            return stay.visit

    def closed(self, seat: Seat | None, tab: str) -> None:
        if stay := self._stays.get((seat, tab)):
            stay.ends_at, stay.heard_at = time.monotonic() + self.grace, -math.inf

    def present(self) -> set[Seat | None]:
        stays = list(self._stays.items())
        return {seat for (seat, _), stay in stays if _is_open(stay)}

    def sweep(self) -> int:
        with self._lock:
            over = [key for key, stay in self._stays.items() if stay.ends_at < time.monotonic()]
            for key in over:
                self._end(key)
        return len(over)

    def release_key(self, key: str) -> None:
        if all(visit.preferences.key != key for visit in self.all):
            forget_key(key)
            Settings()  # which remembers its own keys again, in case it was one of those

    def _arrive(self, seat: Seat | None, tab: str, visitor: str) -> Stay:
        theirs = [key for key in self._stays if seat and key[0] is seat]
        if len(theirs) >= MOST_TABS_A_STUDENT:
            oldest = min(theirs, key=lambda key: self._stays[key].ends_at)
            if _is_open(self._stays[oldest], self.grace):
                raise TooManyTabs
            self._end(oldest)
        memory = VisitorsMemory(self._memories, visitor)
        stay = self._stays[seat, tab] = Stay(Visit(self.menu, self.room, seat, memory))
        if self.room:
            if seat:
                stay.visit.desk.on_change = partial(self._tell_the_tabs_of, seat)
            stay.visit.on_lesson = stay.visit.desk.on_change
        if self.watching and not seat:
            stay.visit.watch(self.watching)
        return stay

    def _end(self, key: tuple[Seat | None, str]) -> None:
        visit = self._stays.pop(key).visit
        if not (self.room or visit.is_watching):  # a class's desks and a program outlive any tab
            visit.reset()
        elif visit.preferences.own_model:  # but a key does not
            visit.desk.forget(visit.preferences.own_models)
        self.release_key(visit.preferences.key)

    def tell_the_class(self) -> None:
        """The lesson, or a question about it, has changed."""
        if self.room:
            self.room.polls.keep_up(self.room.lesson)
            self.room.drawn = {}
        for visit in self.all:
            visit.changes.announce()

    def _tell_the_tabs_of(self, seat: Seat) -> None:
        for visit in self.all:
            if visit.seat is seat:
                visit.changes.announce()

    def _tell_the_queue(self) -> None:
        """The wait of a student who is busy may have changed."""
        for visit in self.all:
            if visit.seat and visit.player and visit.player.presses.is_busy:
                visit.changes.announce()


def _is_open(stay: Stay, seconds: float = math.inf) -> bool:
    return time.monotonic() - stay.heard_at < min(seconds, OPEN_TABS_ARE_HEARD_SECONDS)
