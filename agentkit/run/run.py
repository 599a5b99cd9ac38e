"""`Run`: one pattern at work on one task, to be stepped, decided on, saved and forked."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from agentkit.core import Event, Json, Model
from agentkit.flows import Flow
from agentkit.models import Person, Recorded, Scripted
from agentkit.patterns import Pattern
from agentkit.run import log_edits
from agentkit.run.breakpoints import Breakpoint
from agentkit.run.deciding import Deciding
from agentkit.run.log import RunLog
from agentkit.run.recipe import Recipe, Tools
from agentkit.run.showing import Showing
from agentkit.storage.run_files import RunFiles
from agentkit.storage.saved_run import SavedRun

_FREE_MODELS: dict[type, str] = {Recorded: "recorded", Person: "you"}


class Run(Deciding, Showing):
    """Nothing happens until an event is asked for: `next(run)`, `step`, `finish` or a `for` loop.

    Args:
        pattern: A generator function, called as `pattern(task, tools, **options)`; or a Flow.
        tools: By default `calculator`, `search` and `current_time`; triage has its own.
        model: A model, or "auto", "recorded", "local", "remote" or "you".
        state: JSON for tools that have `uses_state=True`.
        on_token: Called with a scope and a piece of text, maybe empty, while a live model writes.
        options: For the pattern, such as `max_steps`, `system_prompt` and `history`.
    """

    def __init__(
        self,
        pattern: Pattern | Flow | str,
        task: str = "",
        tools: Tools | None = None,
        model: Model | str | None = None,
        *,
        state: Json | None = None,
        on_token: Callable[[str, str], None] | None = None,
        **options: Any,
    ) -> None:
        self._set_up(Recipe.new(pattern, task, tools, options, state), RunLog(), model)
        self.on_token = on_token

    def run_to(self, breakpoint: str) -> Event | None:
        """Go on until a call of "tool:NAME", an "error", or a card with any other text in it.

        Gives that event; or None, if the run ended or began to wait first.
        """
        return next(filter(Breakpoint(breakpoint).is_hit_by, self), None)

    @property
    def remark(self) -> str:
        """Anything more that a viewer should know of where it stands."""
        return ""

    # Time travel: each gives a new run, and leaves this one as it is

    def fork(self, seq: int, text: str | None = None, model: Model | str | None = None) -> "Run":
        """The same run, had this event's observation, or the reply behind it, been `text`."""
        if text is None:
            return self._with(log_edits.up_to(self.log, seq), model)
        return self._with(log_edits.with_change(self.log, seq, text), model)

    def rewind(self, seq: int = 0) -> "Run":
        """The same run, as it stood just after this event."""
        return self.fork(seq)

    def go_live(self, model: Model | str | None = None) -> "Run":
        """After a mismatch: keep the log as far as the pattern agrees with it, and go on."""
        return self._with(log_edits.before_mismatch(self.log), model)

    def follow_up(self, task: str) -> "Run":
        """The next turn: a new run that remembers this task, its answer and the tools' state."""
        if self.answer is None:
            raise ValueError("A follow-up needs an answer to follow. Finish this run first.")
        recipe = self.recipe.followed_by(task, self.answer, self.state)
        return object.__new__(Run)._set_up(recipe, RunLog(), self.model)

    def _with(self, log: RunLog, model: Model | str | None) -> "Run":
        if not model and isinstance(self.model, Scripted) and self.status != "done":
            model = self.model.copy()  # or the new run would use up this one's lines
        other = object.__new__(Run)._set_up(self.recipe, log, model or self.model)
        other._executor = self._executor  # the same tools, whatever the settings say by now
        other._pauses = self._pauses and self._pauses.kept_in(log)
        return other

    # Keeping it

    def save(self, path: str | Path) -> None:
        """Write the run to a file. If that held something else, it is kept under another name."""
        self.files.save(self.to_saved(), Path(path))

    def keep_in(self, path: str | Path) -> None:
        """Save now and after every reply and call, so that not even a crash hides one."""
        file = Path(path).absolute()  # the working folder may change
        self.log.save = lambda: self.files.keep(self.to_saved(), file)
        self.log.save()

    def to_saved(self) -> SavedRun:
        self.log.has_copies = True
        return self.recipe.to_saved(_FREE_MODELS.get(type(self.model), ""), list(self.log.entries))

    @classmethod
    def load(
        cls,
        path: str | Path | SavedRun,
        tools: Tools | None = None,
        model: Model | str | None = None,
        pattern: Pattern | str | None = None,
        **options: Any,
    ) -> Self:
        """Open a saved run. To go on with it, pass whatever in it was your own code."""
        saved = path if isinstance(path, SavedRun) else SavedRun.read(Path(path))
        if model is None and saved.model in _FREE_MODELS.values():
            model = saved.model
        recipe = Recipe.from_saved(saved, pattern, tools, options)
        run = object.__new__(cls)._set_up(recipe, RunLog(saved.entries), model)
        run.files, run.log.has_copies = RunFiles(saved.read_from), True
        return run
