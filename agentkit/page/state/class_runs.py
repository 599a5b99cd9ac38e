"""Which tools, memory and model a run gets when it is restored, or copied for the projector."""

from typing import NamedTuple

from agentkit.classroom.member_files import Origin
from agentkit.classroom.members import Member, Student
from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.core import Model, Tool
from agentkit.models import Local, Remote
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.memory import MemoryStore, VisitorMemory
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.run import Run
from agentkit.run.recipe import Recipe
from agentkit.settings import Settings
from agentkit.storage.saved_run import SavedRun
from agentkit.tools.builtin.memory import TOOL_NAMES as MEMORY_TOOLS


class Copy(NamedTuple):
    """A copy of a student's run in the teacher's list."""

    student: int
    recipe: Recipe
    memory_tools: list[Tool]  # made for this copy alone

    def includes(self, run: Run) -> bool:
        """Recognise the copy, its forks, and any follow-up that shares its memory."""
        if run.recipe is self.recipe:
            return True
        return any(tool is own for tool in run.recipe.tools for own in self.memory_tools)


class ClassRuns:
    def __init__(self, menu: Menu, memory_store: MemoryStore) -> None:
        self._menu = menu
        self._memory_store = memory_store
        self._memories: dict[Member, VisitorMemory] = {}  # of each person's restored runs
        self._copies: list[Copy] = []

    def copy_for_teacher(self, saved: SavedRun, student: int, model: Model | str | None) -> Run:
        """Open a student's run with only a student's tools, and with nobody's memory."""
        anybody = Student(QueuedModel(ModelQueue(cap=0)))
        preferences = Preferences(self._menu, Drafts(), anybody, VisitorMemory(self._memory_store))
        run = open_saved_run(saved, preferences, model)
        memory_tools = [preferences.offered_tools[name] for name in MEMORY_TOOLS]
        self._copies.append(Copy(student, run.recipe, memory_tools))
        return run

    def author_of(self, run: Run) -> int:
        """Return the number of the student whose run this is a copy of, or 0 if it is no copy."""
        return next((copy.student for copy in self._copies if copy.includes(run)), 0)

    def recognise(self, member: Member, visitor: str) -> None:
        """Give a person's restored runs the memory of the browser that they are using."""
        if memory := self._memories.get(member):
            memory.visitor = visitor

    # These two make this class a `RunOpener`.

    def origin_of(self, run: Run, owner: Member) -> Origin:
        if isinstance(owner, Student):
            return Origin()
        return Origin(_model_to_restore(run.model), self.author_of(run))

    def reopen(self, saved: SavedRun, owner: Member, origin: Origin) -> Run:
        memory = self._memories.setdefault(owner, VisitorMemory(self._memory_store))
        if isinstance(owner, Student):
            return open_saved_run(saved, Preferences(self._menu, Drafts(), owner, memory))
        # A run that was refused `read_file` when it was loaded has lost that tool's built-in name.
        ticked = [tool["builtin"] for tool in saved.tools]
        preferences = Preferences(self._menu, Drafts(), None, memory, tools=ticked)
        if origin.model in ("local", "recorded"):
            preferences.model = origin.model
        if origin.student:
            model = preferences.model_for(is_example=False)
            return self.copy_for_teacher(saved, origin.student, model)
        return open_saved_run(saved, preferences)


def _model_to_restore(model: Model) -> str:
    if isinstance(model, Local):
        return "local"
    if isinstance(model, Remote) and not _is_in_settings(model):
        return "recorded"  # its key is gone, so the run stops and the teacher chooses a model
    return ""


def _is_in_settings(model: Remote) -> bool:
    settings = Settings()
    return bool(settings.endpoint) and Remote(settings=settings).endpoint == model.endpoint
