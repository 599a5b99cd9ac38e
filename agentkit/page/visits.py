"""Everybody who is on the page. A visit is dropped some time after its tab has gone."""

import time
from dataclasses import dataclass
from threading import Lock

from agentkit.host.keys import forget_key
from agentkit.host.settings import Settings
from agentkit.page.classroom import Classroom
from agentkit.page.memory import Memories, VisitorsMemory
from agentkit.page.menu import Menu
from agentkit.page.turns import Seat
from agentkit.page.visit import Visit
from agentkit.player import Player
from agentkit.run import Run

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


class Visits:
    def __init__(self, menu: Menu, room: Classroom | None, watched: Run | None = None) -> None:
        self.menu, self.room = menu, room
        self._stays: dict[tuple[Seat | None, str], Stay] = {}
        self._lock, self._memories = Lock(), Memories()
        chosen = Settings().number("AGENTKIT_VISIT_SECONDS", 1, 86_400)
        self.grace = chosen or AFTER_CLOSING_SECONDS
        self.watching = Player(watched, self._tell_everybody) if watched else None
        if room:
            room.on_change, room.lesson = self._tell_the_queue, self.watching

    @property
    def all(self) -> list[Visit]:
        return [stay.visit for stay in list(self._stays.values())]

    def of(self, seat: Seat | None, tab: str, visitor: str = "") -> Visit:
        """By seat as well as by tab, so that to know another's tab is of no use."""
        with self._lock:
            stay = self._stays.get((seat, tab)) or self._arrive(seat, tab, visitor or tab)
            stay.ends_at = time.monotonic() + self.grace * SILENCE_FACTOR
            return stay.visit

    def closed(self, seat: Seat | None, tab: str) -> None:
        if stay := self._stays.get((seat, tab)):
            stay.ends_at = time.monotonic() + self.grace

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
            silence = self.grace * SILENCE_FACTOR - (self._stays[oldest].ends_at - time.monotonic())
            if silence < min(self.grace, OPEN_TABS_ARE_HEARD_SECONDS):
                raise TooManyTabs
            self._end(oldest)
        memory = VisitorsMemory(self._memories, visitor)
        stay = self._stays[seat, tab] = Stay(Visit(self.menu, self.room, seat, memory))
        stay.visit.on_lesson = self._tell_followers
        if self.watching and not seat:
            stay.visit.watch(self.watching)
        self._tell_the_queue()
        return stay

    def _end(self, key: tuple[Seat | None, str]) -> None:
        visit = self._stays.pop(key).visit
        if visit.is_watching:  # the program outlives any tab
            return
        if self.room and visit.player and self.room.lesson is visit.player:
            self.room.lesson = None
            self._tell_followers()
        visit.reset()
        self.release_key(visit.preferences.key)

    def _tell_everybody(self) -> None:
        for visit in self.all:
            if visit.is_watching or visit.is_following:
                visit.changes.announce()

    def _tell_followers(self) -> None:
        for visit in self.all:
            if visit.is_following:
                visit.changes.announce()

    def _tell_the_queue(self) -> None:
        """The teacher's count has changed, and perhaps the wait of a student who is busy."""
        for visit in self.all:
            if visit.is_teacher or (visit.seat and visit.player and visit.player.presses.is_busy):
                visit.changes.announce()
