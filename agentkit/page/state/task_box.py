"""The Task box. It shows the task of the run on show, unless the visitor has typed another."""

from agentkit.page.state.drafts import Drafts
from agentkit.page.state.menu import Menu
from agentkit.player import availability
from agentkit.player.workspace import Workspace


class TaskBox:
    def __init__(self, drafts: Drafts, workspace: Workspace, menu: Menu) -> None:
        self._drafts = drafts
        self._workspace = workspace
        self._menu = menu
        self._settled = ""  # the latest text that the page put in the box, or that began a run
        self._task_of_run = ""  # that is, of the run on show
        self._postponed: str | None = None  # typed text that was here when that run appeared

    @property
    def text(self) -> str:
        return str(self._drafts["task"]).strip()

    @property
    def own_text(self) -> str:
        """The text if the visitor typed it, and otherwise an empty string."""
        text = self.text
        is_an_example = any(text in entry.tasks for entry in self._menu.entries.values())
        is_typed = text != self._settled or text in self._workspace.typed_tasks
        return text if is_typed and not is_an_example else ""

    @property
    def differs_from_run(self) -> bool:
        return not self._workspace.shown or self.text != self._task_of_run

    @property
    def is_next(self) -> bool:
        """Whether the next step begins this task. Postponed text waits until the run has ended."""
        player = self._workspace.shown
        if player and self.text == self._postponed:
            return player.run.status == "done" and not availability.can_step(player)
        return self.differs_from_run

    def replace(self, task: str) -> None:
        """Put a task in the box. If the visitor had typed one, it is kept among their examples."""
        self.settle()
        if task != self.text:  # filling the box again would undo what has been typed since
            self._drafts.fill("task", task)
        self._settled = task.strip()

    def settle(self) -> None:
        """Note that the text has been used, so that it may now make way for another task."""
        if own_text := self.own_text:
            self._workspace.remember_typed_task(own_text)
        self._settled = self.text
        self._postponed = None

    def show_task_of_run(self, task: str) -> None:
        self._task_of_run = task.strip()
        if self.text in ("", self._settled, self._task_of_run):
            self.replace(task)
        else:
            self._postponed = self.text

    def stop_postponing(self) -> None:
        self._postponed = None
