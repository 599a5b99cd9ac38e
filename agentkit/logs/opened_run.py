"""A run that came from a file, and that can only be viewed."""

from dataclasses import replace

from agentkit.core import Event, Model, Phrase
from agentkit.models import Person
from agentkit.patterns import PATTERNS
from agentkit.run import Run
from agentkit.run.budget import Spending
from agentkit.run.log import RunLog
from agentkit.run.recipe import Recipe
from agentkit.storage.saved_run import SavedRun

VIEWING_ONLY = Phrase("This run is open for viewing only, so no model is asked and no tool runs.")


class OpenedRun(Run):
    """It rewinds, draws, saves and exports as any run does, but it has no runner and no tools."""

    def __init__(self, recipe: Recipe, log: RunLog) -> None:
        super().__init__(recipe, model=Person())  # a model that could do nothing, even if asked
        assert recipe.saved
        self.spending = Spending.from_saved(recipe.saved)  # its prices give the run's cost
        self.log = log

    @classmethod
    def of(cls, saved: SavedRun) -> "OpenedRun":
        pattern = PATTERNS.get(saved.pattern)  # only its flowchart is used
        recipe = Recipe(pattern, saved.task, [], saved.options, saved.state, saved=saved)
        recipe.missing = ["Run.load"]  # a recipe that lacks anything is never started
        return cls(recipe, RunLog(saved.entries))

    def _advance(self) -> Event | None:
        return None

    def _copy_with(self, log: RunLog, model: Model | str | None) -> Run:
        return OpenedRun(self.recipe, log)

    def fork(self, seq: int, text: str | None = None, model: Model | str | None = None) -> Run:
        if text is not None or model is not None:
            raise ValueError(VIEWING_ONLY)
        return super().fork(seq)

    def follow_up(self, task: str) -> Run:
        raise ValueError(VIEWING_ONLY)

    def to_saved(self) -> SavedRun:
        assert self.recipe.saved
        return replace(self.recipe.saved, entries=list(self.log.entries))

    @property
    def status(self) -> str:
        return "done" if self._has_ended_as_a_log else super().status

    @property
    def answer(self) -> str | None:
        """For a log, this is the assistant's last message, if the conversation ends with one."""
        if not self._has_ended_as_a_log:
            return super().answer
        return next((event.text for event in self.events[-2:] if event.kind == "text"), None)

    @property
    def stop_reason(self) -> str | None:
        return None if self._has_ended_as_a_log else super().stop_reason

    @property
    def _has_ended_as_a_log(self) -> bool:
        """A log ends with an event of its own, since it does not say why the agent stopped."""
        return self.recipe.pattern_name == "log" and bool(self.log.of_kind("end"))

    @property
    def remark(self) -> str:
        return VIEWING_ONLY

    @property
    def pending(self) -> list[Event]:
        return []  # a question that the run asked stays in its trace, but nobody can answer it

    @property
    def prompts(self) -> list[Event]:
        return []
