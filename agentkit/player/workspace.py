"""One person's runs. In a class all of their tabs share it, so a new tab finds the work."""

from collections.abc import Callable, Collection
from threading import RLock

from agentkit.core import Model
from agentkit.player import Player
from agentkit.run import Run

MAX_TYPED_TASKS = 20


class Workspace:
    def __init__(self) -> None:
        self.player: Player | None = None
        self.is_blank = True  # after Reset: the runs are set aside, and none is on show
        self.typed_tasks: list[str] = []  # tasks of one's own, the newest first
        self.lock = RLock()
        self.on_change: Callable[[], None] = lambda: None
        self.on_add: Callable[[Run], None] = lambda run: None

    @property
    def shown(self) -> Player | None:
        return None if self.is_blank else self.player

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        if self.player:
            self.player.open(run, name, seq, detail)
        else:
            self.player = Player(run, lambda: self.on_change(), name=name)
            self.player.run_list.main.seq, self.player.run_list.main.detail = seq, detail
            self.player.run_list.on_add = self.on_add
            self.on_add(run)
        self.is_blank = False

    def show(self, number: int) -> None:
        if self.player:
            if self.is_blank:
                self.player.run_list.show(self.player.run_list.numbered(number))
            self.player.switch_to(number)
            self.is_blank = False

    def set_aside(self) -> None:
        if self.player:
            self.player.stop()
        self.is_blank = True

    def remove_shown_run(self) -> None:
        if player := self.shown:
            player.stop()
            if len(player.run_list.kept) > 1:
                player.run_list.remove(player.run_list.main)
            else:
                self.player, self.is_blank = None, True

    def forget(self, models: Collection[Model]) -> None:
        """The runs stay, but lose these models, which hold a key."""
        if self.player:
            self.player.stop()
            for run in [self.player.run, *(kept.run for kept in self.player.run_list.kept)]:
                if run.model in models:
                    run.resume("auto")

    def remember_typed_task(self, task: str) -> None:
        self.typed_tasks = [task, *(each for each in self.typed_tasks if each != task)][
            :MAX_TYPED_TASKS
        ]
