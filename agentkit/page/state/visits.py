"""All the tabs that have the page open. A visit is dropped some time after its tab has gone."""

import math
import time
from dataclasses import dataclass
from functools import partial
from threading import Lock

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Student
from agentkit.host.keys import forget_key
from agentkit.page.state.class_choices import restore_choices
from agentkit.page.state.class_runs import ClassRuns
from agentkit.page.state.demo import Demo
from agentkit.page.state.memory import MemoryStore, TabMemory, VisitorMemory
from agentkit.page.state.menu import Menu
from agentkit.page.state.opened import OpenedFile
from agentkit.page.state.visit import Visit
from agentkit.player import Player
from agentkit.run import Run
from agentkit.settings import Settings

GRACE_SECONDS = 300  # after a tab closes; long enough for a reload on bad wifi
SILENCE_FACTOR = 24  # a silent tab gets this many times as long, since its laptop may be asleep
OPEN_TAB_SECONDS = 60  # an open tab sends a request at least this often
MAX_TABS_PER_STUDENT = 4
# In a full demo, a newcomer takes the place of a tab that has been closed or idle for this long.
RELOAD_SECONDS = 15
IDLE_SECONDS = 15 * 60

# The key holds the student as well as the tab's id, so knowing another person's id is of no use.
VisitKey = tuple[Student | None, str]


class TooManyTabs(Exception):
    """All of this student's tabs are in use, and a new one must not replace any of them."""


class ServerFull(Exception):
    """A public demo has as many visitors as it allows, and all of them are using it."""


@dataclass
class TrackedVisit:
    visit: Visit
    expires_at: float = 0.0
    last_seen: float = 0.0
    closed_at: float | None = None

    def was_seen_within(self, seconds: float) -> bool:
        return time.monotonic() - self.last_seen < seconds

    @property
    def can_make_way(self) -> bool:
        """Whether a full demo may drop this visit: its tab has gone, or nobody is using it."""
        is_open = self.was_seen_within(OPEN_TAB_SECONDS)
        idle_seconds = time.monotonic() - self.visit.last_press
        if not self.visit.presses_done:  # so there is nothing to lose
            return not is_open or idle_seconds > OPEN_TAB_SECONDS
        if self.closed_at is not None and time.monotonic() - self.closed_at > RELOAD_SECONDS:
            return True
        return idle_seconds > IDLE_SECONDS


class Visits:
    def __init__(
        self,
        menu: Menu,
        classroom: Classroom | None,
        watched: Run | None = None,
        demo: Demo | None = None,
        opened: OpenedFile | None = None,
    ) -> None:
        self.opened = opened
        self.demo = demo
        self.menu = menu
        self.classroom = classroom
        self.grace_seconds = Settings().number("AGENTKIT_VISIT_SECONDS", 1, 86_400) or GRACE_SECONDS
        self.watching = Player(watched, self.notify_class) if watched else None
        self._tracked: dict[VisitKey, TrackedVisit] = {}
        self._lock = Lock()
        self._memory_store = MemoryStore()
        self.class_runs = ClassRuns(menu, self._memory_store)
        if demo:
            demo.model_queue.on_change = self._notify_busy_guests
        if classroom:
            classroom.model_queue.on_change = self._notify_busy_guests
            classroom.teacher.workspace.on_change = self.notify_class
            classroom.teacher.workspace.player = self.watching
            classroom.teacher.workspace.is_blank = not self.watching

    @property
    def all(self) -> list[Visit]:
        return [tracked.visit for tracked in list(self._tracked.values())]

    def of(self, student: Student | None, tab: str, visitor: str = "") -> Visit:
        """Find a tab's visit or begin one. `visitor` is the cookie that finds its memory."""
        with self._lock:
            # A browser that refuses cookies gets a memory for this tab alone.
            tracked = self._tracked.get((student, tab)) or self._add(student, tab, visitor or tab)
            tracked.last_seen = time.monotonic()
            tracked.closed_at = None
            tracked.expires_at = tracked.last_seen + self.grace_seconds * SILENCE_FACTOR
            if member := tracked.visit.member:
                self.class_runs.recognise(member, visitor or tab)
            return tracked.visit

    def find(self, student: Student | None, tab: str) -> Visit | None:
        tracked = self._tracked.get((student, tab))
        return tracked.visit if tracked else None

    def remove(self, student: Student) -> None:
        """Take a student's seat away, and send their tabs back to the form for joining."""
        assert self.classroom
        self.classroom.remove(student)
        self._notify_tabs_of(student)  # the next request of each is refused
        with self._lock:
            for key in [key for key in self._tracked if key[0] is student]:
                self._drop(key)

    def mark_closed(self, student: Student | None, tab: str) -> None:
        if tracked := self._tracked.get((student, tab)):
            tracked.expires_at = time.monotonic() + self.grace_seconds
            tracked.last_seen = -math.inf
            tracked.closed_at = time.monotonic()

    def present(self) -> set[Student]:
        """Return the students who have a tab open, or whose notebook has just asked the model."""
        students = list(self.classroom.students.values()) if self.classroom else []
        return {student for student in students if student.is_in_a_notebook} | {
            student
            for (student, _), tracked in list(self._tracked.items())
            if student and tracked.was_seen_within(OPEN_TAB_SECONDS)
        }

    def drop_expired(self) -> int:
        """Drop the visits whose time is up, and return their number."""
        with self._lock:
            now = time.monotonic()
            expired = [key for key, tracked in self._tracked.items() if tracked.expires_at < now]
            for key in expired:
                self._drop(key)
        return len(expired)

    def release_key(self, api_key: str) -> None:
        """Forget an API key that a visitor gave, unless another visitor still uses it."""
        if all(visit.preferences.key != api_key for visit in self.all):
            forget_key(api_key)
            Settings()  # reading the settings hides their keys again, in case it was one of those

    def _add(self, student: Student | None, tab: str, visitor: str) -> TrackedVisit:
        if student:
            self._make_room_for_a_tab(student)
        if self.demo:
            self._make_room_in_demo(self.demo)
        memory = VisitorMemory(TabMemory() if self.demo else self._memory_store, visitor)
        visit = Visit(self.menu, self.classroom, student, memory, self.demo)
        restore_choices(visit)
        if student:
            student.workspace.on_change = partial(self._notify_tabs_of, student)
        elif self.watching:
            visit.watch(self.watching)
        elif self.opened:
            visit.browse(self.opened)
            visit.notify_others = self.notify_class  # all the tabs show the same labels
        if self.classroom:
            visit.notify_others = visit.workspace.on_change
        self._tracked[student, tab] = TrackedVisit(visit)
        return self._tracked[student, tab]

    def _make_room_for_a_tab(self, student: Student) -> None:
        keys = [key for key, tracked in self._tracked.items() if tracked.visit.student is student]
        if len(keys) < MAX_TABS_PER_STUDENT:
            return
        oldest = min(keys, key=lambda key: self._tracked[key].expires_at)
        if self._tracked[oldest].was_seen_within(min(self.grace_seconds, OPEN_TAB_SECONDS)):
            raise TooManyTabs
        self._drop(oldest)

    def _make_room_in_demo(self, demo: Demo) -> None:
        if len(self._tracked) < demo.max_visitors:
            return
        unused = [key for key, tracked in self._tracked.items() if tracked.can_make_way]
        if not unused:
            raise ServerFull
        self._drop(min(unused, key=lambda key: self._tracked[key].visit.last_press))

    def _drop(self, key: VisitKey) -> None:
        visit = self._tracked.pop(key).visit
        if not (self.classroom or visit.is_watching):
            visit.reset()
        elif visit.preferences.own_model:
            # A class's runs and a watched program outlive any tab, but an API key must not.
            visit.workspace.forget(visit.preferences.own_models)
        self.release_key(visit.preferences.key)

    def notify_class(self) -> None:
        """Have every tab drawn again, because the lesson or a poll about it has changed."""
        if self.classroom:
            self.classroom.polls.sync(self.classroom.lesson)
            if not self.classroom.save_problem:
                self.classroom.save()  # once, and before a whole class is shown the change
            self.classroom.drawn_html = {}
        for visit in self.all:
            visit.notifier.notify()

    def _notify_tabs_of(self, student: Student) -> None:
        for visit in self.all:
            if visit.student is student:
                visit.notifier.notify()

    def _notify_busy_guests(self) -> None:
        """Have the guests who may be waiting for the model see their new place in the queue."""
        if self.demo:
            self.demo.report_model_problem()
        for visit in self.all:
            if not visit.is_owner and visit.player and visit.player.presses.is_busy:
                visit.notifier.notify()
