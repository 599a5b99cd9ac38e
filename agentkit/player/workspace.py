"""One person's runs. In a class, all of their tabs share them, so a new tab finds their work."""

from collections.abc import Callable, Collection
from threading import RLock
from typing import NamedTuple

from agentkit.core import Model
from agentkit.player.player import Player
from agentkit.player.run_list import Room
from agentkit.run import Run

MAX_TYPED_TASKS = 20


class Selection(NamedTuple):
    """The pattern and the task that were chosen last, in whichever tab."""

    pattern: str
    task: str


class Workspace:
    """A player that is made for the first run, and the tasks that its owner has typed."""

    def __init__(
        self, room: Room | None = None, on_add: Callable[[Run], None] = lambda run: None
    ) -> None:
        self._room = room or Room()
        self.player: Player | None = None
        self.is_blank = True  # after Reset the player keeps its runs, but none is shown
        self.typed_tasks: list[str] = []  # the newest first
        self.selection: Selection | None = None
        self.lock = RLock()
        self.on_change: Callable[[], None] = lambda: None
        self.on_add = on_add

    @property
    def shown(self) -> Player | None:
        """The player, unless its runs have been set aside."""
        return None if self.is_blank else self.player

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        """Add a run to the list and show it. `ListedRun` explains the other arguments."""
        if self.player:
            self.player.open(run, name, seq, detail)
        else:
            self.player = Player(run, lambda: self.on_change(), name=name)
            self.player.run_list.main.seq = seq
            self.player.run_list.main.detail = detail
            self.player.run_list.room = self._room
            self.player.run_list.on_add = self.on_add
            self.on_add(run)
        self.is_blank = False

    def show(self, number: int) -> None:
        """Show the run that has this number in the list."""
        if not self.player:
            return
        if self.is_blank:
            self.player.run_list.show(self.player.run_list.numbered(number))
        self.player.switch_to(number)
        self.is_blank = False

    def set_aside(self) -> None:
        """Stop the runs and hide them. They stay in the list."""
        if self.player:
            self.player.stop()
        self.is_blank = True

    def remove_shown_run(self) -> None:
        player = self.shown
        if not player:
            return
        player.stop()
        if len(player.run_list.runs) > 1:
            player.run_list.remove(player.run_list.main)
        else:
            self.player = None
            self.is_blank = True

    def forget(self, models: Collection[Model]) -> None:
        """Take these models away from the runs that use them, because they hold a key."""
        if not self.player:
            return
        self.player.stop()
        for run in [self.player.run, *(listed.run for listed in self.player.run_list.runs)]:
            if run.model in models:
                run.resume("auto")

    def remember_typed_task(self, task: str) -> None:
        others = [earlier for earlier in self.typed_tasks if earlier != task]
        self.typed_tasks = [task, *others][:MAX_TYPED_TASKS]
