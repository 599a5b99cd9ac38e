"""One browser tab's state: what is chosen in it, and the desk that it is at."""

from collections.abc import Callable

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Student
from agentkit.flows import Flow
from agentkit.page.state.autosave import autosave
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.memory import VisitorMemory
from agentkit.page.state.menu import Menu, MenuEntry
from agentkit.page.state.notifier import Notifier
from agentkit.page.state.preferences import Preferences
from agentkit.player import Player, moments
from agentkit.player.run_list import ListedRun
from agentkit.player.workspace import Workspace
from agentkit.run import Run

VIEWS = ("code", "graph", "inside")  # the drawers that stay open while a run is stepped


class Visit:
    """A student's buttons act on `player` alone. The teacher's is only ever read, as `shown`."""

    def __init__(
        self,
        menu: Menu,
        classroom: Classroom | None = None,
        student: Student | None = None,
        memory: VisitorMemory | None = None,
    ) -> None:
        self.menu, self.classroom, self.student = menu, classroom, student
        self.workspace = classroom.workspace_of(student) if classroom else Workspace()
        self.drafts, self.notifier, self.lock = Drafts(), Notifier(), self.workspace.lock
        self.preferences = Preferences(menu, self.drafts, student, memory or VisitorMemory())
        if not classroom:
            self.workspace.on_change, self.workspace.on_add = self.notify, autosave
        self.is_watching = False  # its player follows a program, and all the owner's tabs share it
        self.is_following = bool(student) and not (student and student.is_alone)
        self.language = ""  # until the browser has said
        self._drawer = ("class" if self.is_teacher and not self.player else "", "code")
        self._inspected: tuple[object, tuple[int, int]] = (None, (0, 0))
        self.problem = ""  # with the latest press
        self.to_confirm = ""  # the action whose button was pressed last, if it takes two presses
        self.presses_done: dict[str, int] = {}  # for each load of the page
        self.notify_others: Callable[[], None] = lambda: None
        self._in_step_with: ListedRun | None = None  # the run that Pattern and Task were set from
        self._filled = self._task = ""  # what we last put in the Task box; that run's task
        self._choose(menu.first, next(iter(menu.first.tasks), ""))

    @property
    def is_teacher(self) -> bool:
        return bool(self.classroom and not self.student)

    @property
    def player(self) -> Player | None:
        return self.workspace.shown

    @property
    def shown(self) -> Player | None:
        return self.classroom.lesson if self.classroom and self.is_following else self.player

    @property
    def task(self) -> str:
        return str(self.drafts["task"]).strip()

    @property
    def has_a_new_task(self) -> bool:
        return not self.is_watching and (not self.player or self.task != self._task)

    @property
    def moment(self) -> str:
        if player := self.shown:
            return moments.moment(player)
        return "graph" if isinstance(self.entry.pattern, Flow) else "code"

    @property
    def drawer(self) -> str:
        """The one that was chosen, until the moment changes. None beside two branches."""
        name, chosen_at = self._drawer
        if name == "class" or (name and chosen_at == self.moment):
            return name
        if (player := self.shown) and player.run.recipe.pattern_name == "watch":
            return "inside" * (self.moment != "branches")
        return self.moment * (self.moment != "branches")

    @drawer.setter
    def drawer(self, name: str) -> None:
        self._drawer = (name, self.moment)

    def close_forms(self) -> None:
        self.drawer = self.drawer if self.drawer in VIEWS else ""

    @property
    def inspected(self) -> tuple[int, int]:
        """Which side, and which event; 0 for the latest. It lapses when another run is shown."""
        of, which = self._inspected
        return which if (player := self.shown) and player.run_list.main is of else (0, 0)

    @inspected.setter
    def inspected(self, which: tuple[int, int]) -> None:
        self._inspected = (player.run_list.main if (player := self.shown) else None, which)

    def notify(self) -> None:
        self.notifier.notify()
        self.notify_others()

    def set_language(self, language: str) -> None:
        """An example that nobody has chosen or begun gives way to one in this language."""
        is_untouched = self.task == self._first_task(self.entry) and not self.player
        self.language = language
        if is_untouched:
            self._choose(self.entry, self._first_task(self.entry))

    def pick_pattern(self, id: str) -> None:
        entry = self.menu.entry(id)
        if entry is not self.entry:
            self.reset()
            self.preferences.tools = None
            self._choose(entry, self._own_task or self._first_task(entry) or self.task)

    def pick_example(self, task: str) -> None:
        self.reset()
        self._choose(self.entry, task)

    def switch_to(self, number: int) -> None:
        self.workspace.show(number)

    def watch(self, player: Player) -> None:
        self.workspace.player, self.workspace.is_blank, self.is_watching = player, False, True
        self.drafts.fill("breakpoint", player.breakpoint)

    def reset(self) -> None:
        """The runs are set aside, in the list beside the buttons."""
        if self.player and self.is_watching:
            return self.player.reset()
        history = self.player.run.recipe.history if self.player else []
        if history and not (self.has_a_new_task or self.task in self.entry.tasks):
            self._choose(self.entry, str(history[0]["content"]))  # a follow-up cannot stand alone
        self.workspace.set_aside()
        self._in_step_with, self.inspected = None, (0, 0)

    def start_if_needed(self) -> Player:
        """The player, on a new run if there is none or another task has been typed."""
        if self.has_a_new_task:
            self.open(self.preferences.start(self.entry, self.task), self.entry.name)
        assert self.player
        self.inspected, self.player.breakpoint = (0, 0), self.drafts["breakpoint"]
        return self.player

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        self.workspace.open(run, name, seq, detail)
        self.work_alone()
        self.sync()

    take_up = open

    def work_alone(self, is_alone: bool = True) -> None:
        self.is_following, self.inspected = bool(self.student) and not is_alone, (0, 0)
        if self.student:
            self.student.is_alone = is_alone

    def sync(self) -> None:
        """Pattern and Task speak of the run on show, whichever press or tab brought it there."""
        main = self.player.run_list.main if self.player and not self.is_watching else None
        if main and main is not self._in_step_with:
            entry = self.menu.entries.get(main.run.recipe.pattern_name, self.entry)
            self._choose(entry, main.run.task)
            self._task = self.task
        self._in_step_with = main

    @property
    def _own_task(self) -> str:
        is_an_example = any(self.task in entry.tasks for entry in self.menu.entries.values())
        is_typed = self.task != self._filled.strip() or self.task in self.workspace.typed_tasks
        return self.task * (is_typed and not is_an_example)

    def _first_task(self, entry: MenuEntry) -> str:
        return next(iter(entry.tasks_for(self.language)), "")

    def _choose(self, entry: MenuEntry, task: str) -> None:
        if typed_tasks := self._own_task:
            self.workspace.remember_typed_task(typed_tasks)
        self.entry = entry
        if task != self.task:  # or the browser would lose what has been typed since
            self._filled = task
            self.drafts.fill("task", task)
