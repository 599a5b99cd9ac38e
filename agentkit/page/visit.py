"""One browser tab's state: what is chosen in it, and the runs that came of that."""

from collections.abc import Callable
from threading import RLock

from agentkit.page.changes import Changes
from agentkit.page.classroom import Classroom
from agentkit.page.drafts import Drafts
from agentkit.page.memory import VisitorsMemory
from agentkit.page.menu import Entry, Menu
from agentkit.page.preferences import Preferences
from agentkit.page.turns import Seat
from agentkit.player import Player
from agentkit.run import Run


class Visit:
    """A student's buttons act on `player` alone. The teacher's is only ever read, as `shown`."""

    def __init__(
        self,
        menu: Menu,
        room: Classroom | None = None,
        seat: Seat | None = None,
        memory: VisitorsMemory | None = None,
    ) -> None:
        self.menu, self.room, self.seat = menu, room, seat
        self.drafts, self.changes, self.lock = Drafts(), Changes(), RLock()
        self.preferences = Preferences(menu, self.drafts, seat, memory or VisitorsMemory())
        self.player: Player | None = None
        self.is_watching = False  # its player follows a program, and all the owner's tabs share it
        self.is_following = bool(seat)
        self.language = ""  # until the browser has said
        self.drawer = "class" if self.is_teacher else "code"
        self._inspected: tuple[object, tuple[int, int]] = (None, (0, 0))
        self.problem = ""  # with the latest press
        self.presses_done: dict[str, int] = {}  # for each load of the page
        self.on_lesson: Callable[[], None] = lambda: None
        self._task = ""  # that the runs in view were started with, or opened at
        self._choose(menu.first, next(iter(menu.first.tasks), ""))

    @property
    def is_teacher(self) -> bool:
        return bool(self.room and not self.seat)

    @property
    def shown(self) -> Player | None:
        return self.room.lesson if self.room and self.is_following else self.player

    @property
    def task(self) -> str:
        return str(self.drafts["task"]).strip()

    @property
    def inspected(self) -> tuple[int, int]:
        """Which side, and which event; 0 for the latest. It lapses when another run is shown."""
        of, which = self._inspected
        return which if (player := self.shown) and player.shelf.main is of else (0, 0)

    @inspected.setter
    def inspected(self, which: tuple[int, int]) -> None:
        self._inspected = (player.shelf.main if (player := self.shown) else None, which)

    def announce(self) -> None:
        self.changes.announce()
        if self.room and self.is_teacher and self.room.lesson is self.player:
            self.on_lesson()

    def pick_pattern(self, id: str) -> None:
        entry = self.menu.entry(id)
        if entry is not self.entry:
            self.reset()
            self.preferences.tools = None
            self._choose(entry, next(iter(entry.tasks), self.task))

    def pick_example(self, task: str) -> None:
        self.reset()
        self._choose(self.entry, task)

    def watch(self, player: Player) -> None:
        self.player, self.is_watching = player, True
        self.drawer = "class" if self.is_teacher else "inside"
        self.drafts.fill("breakpoint", player.breakpoint)

    def reset(self) -> None:
        if self.player and self.is_watching:
            return self.player.reset()
        if self.player:
            self.player.stop()
        self.player, self.inspected = None, (0, 0)

    def begun(self) -> Player:
        """The player, on a new run if there is none or another task has been typed."""
        if not self.is_watching and (not self.player or self.task != self._task):
            self.open(self.preferences.start(self.entry, self.task), self.entry.name)
        assert self.player
        self.inspected, self.player.breakpoint = (0, 0), self.drafts["breakpoint"]
        return self.player

    def open(self, run: Run, name: str) -> None:
        """The earlier runs stay, in the list beside the buttons."""
        if self.player:
            self.player.open(run, name)
        else:
            self.player = Player(run, self.announce, self.preferences.offer, name)
        self._task, self.is_following, self.inspected = self.task, False, (0, 0)

    def take_up(self, run: Run, name: str) -> None:
        """Open a run from elsewhere, and set the choices to match it."""
        self._choose(self.menu.entries.get(run.recipe.pattern_name, self.entry), run.task)
        self.open(run, name)

    def _choose(self, entry: Entry, task: str) -> None:
        self.entry = entry
        self.drafts.fill("task", task)
