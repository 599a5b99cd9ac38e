"""A run, one event at a time, and where it stands."""

import math
from collections.abc import Callable
from copy import deepcopy
from threading import RLock
from typing import Self

from agentkit.core import Event, Json, Model, ModelError
from agentkit.core.events import Place
from agentkit.core.runner import Runner
from agentkit.host.watchdog import Stuck, watchdog
from agentkit.models import Recorded, choose_model
from agentkit.models.tidy import Tidied
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pauses
from agentkit.run.recipe import Recipe
from agentkit.settings import Settings
from agentkit.storage.run_files import NotSaved, RunFiles
from agentkit.tools import Executor, Registry
from agentkit.tools.state import with_changes
from agentkit.toolsets import variant_for_run
from agentkit.views.flow_graph import variables

MAX_REQUESTS = 10_000
STOPPED = "Stopped. Nothing is lost: go on, and the model is asked again."


class Stepping:
    on_token: Callable[[str, str], None] | None

    def _set_up(self, recipe: Recipe, log: RunLog, model: Model | str | None) -> Self:
        settings = Settings()
        self.recipe, self.log, self.on_token = recipe, log, None
        self.model = choose_model(model, settings)
        on_recordings = isinstance(self.model, Recorded)
        tools = Registry(variant_for_run(tool, settings, on_recordings) for tool in recipe.tools)
        self._executor = Executor(recipe.registry or tools, recipe.state)
        self._runner: Runner | None = None
        self._resumed_after: Event | None = None
        self._pauses: Pauses | None = None
        self._is_stopped = False
        self.files = RunFiles()
        self.patience = math.inf  # for a pattern that is busy and does not yield, in seconds
        self._lock = RLock()
        return self

    def __iter__(self) -> Self:
        return self.resume()

    def __next__(self) -> Event:
        with self._lock:
            event = None if self.status in ("done", "failed") else self._advance()
        if event is None:
            raise StopIteration
        return event

    def step(self, number: int | None = None) -> Event:
        """The event with this number, however often it is asked for; by default the next one."""
        number = len(self.log.events) + 1 if number is None else number
        if number < 1:
            raise ValueError(f"Events are numbered from 1, so there is no event {number}.")
        while len(self.log.events) < number:
            if next(self, None) is None:
                why = {"done": "has ended", "failed": "has failed"}.get(
                    self.status, "waits for you"
                )
                text = f"There is no event {number}: the run {why} after {len(self.log.events)}."
                return Event("end", Place("main", 0), {"text": text})
        return self.log.events[number - 1]

    def finish(self) -> Self:
        """Go on to the end, or to the next question for a person. A failed run tries again."""
        for _ in self:
            pass
        return self

    def resume(self, model: Model | str | None = None) -> Self:
        """Let a failed run go on, with another model if one is given."""
        with self._lock:
            if model is not None:
                self.model = choose_model(model, Settings())
            if self._runner:
                self._runner.model = Tidied(self.model)
            self._resumed_after, self._is_stopped = self._last, False
        return self

    def stop(self) -> None:
        """From any thread: hang up on a live model, or break out of a pattern that is stuck."""
        self._is_stopped = True

    def _advance(self) -> Event | None:
        if not self._runner or self._runner.has_crashed:
            model, pattern = Tidied(self.model), self.recipe.start()
            self._pauses = self._pauses or Pauses()
            self._runner = Runner(
                pattern,
                self.log,
                model,
                self._executor,
                self._token,
                MAX_REQUESTS,
                self._pauses.note,
                self.recipe.is_reworded,
            )
        try:
            with watchdog(self.patience, lambda: self._is_stopped, self._latest_pause):
                return self._runner.advance()
        except Stuck as stuck:
            return self._fail(str(stuck), "stuck")
        except KeyboardInterrupt:
            self._fail(Interrupted.SENTENCE, "interrupted")
            raise Interrupted from None
        except NotSaved as error:
            self._fail(str(error), "not_saved")
            raise
        except Exception as error:
            self._fail(f"{type(error).__name__}: {error}", "pattern_error")
            raise

    def _latest_pause(self) -> object:
        return self._pauses and self._pauses.latest

    def _fail(self, text: str, stop_reason: str) -> Event:
        fields = {"text": text, "stop_reason": stop_reason}
        return self.log.add(Event("error", Place("main", 0), fields))

    def _token(self, scope: str, text: str) -> None:
        if self._is_stopped:
            raise ModelError(STOPPED, "interrupted")
        if self.on_token:
            self.on_token(scope, text)

    # Where it stands

    @property
    def task(self) -> str:
        return self.recipe.task

    @property
    def events(self) -> list[Event]:
        return list(self.log.events)

    @property
    def status(self) -> str:
        """One of "running", "waiting", "done" and "failed"."""
        last = self._last
        if last and last.kind == "answer" and last.scope == "main":
            return "done"
        if last and last.kind == "error" and last is not self._resumed_after:
            return "failed"
        return "waiting" if self.log.questions else "running"

    @property
    def answer(self) -> str | None:
        return self.log.events[-1].text if self.status == "done" else None

    @property
    def stop_reason(self) -> str | None:
        return self.log.events[-1].stop_reason if self.status in ("done", "failed") else None

    @property
    def state(self) -> Json:
        """A copy of the tools' state, as it is now."""
        return with_changes(self.recipe.state, self.log.changes)

    @property
    def variables(self) -> Json:
        """In a flow, each node's latest output."""
        return deepcopy(variables(self.log.events))

    @property
    def _last(self) -> Event | None:
        return self.log.events[-1] if self.log.events else None

    @property
    def pauses(self) -> Pauses:
        if not self._pauses and self.log.entries and not self.recipe.missing:
            self._pauses = Pauses.replayed(
                self.recipe.start(), self.log, MAX_REQUESTS, self.recipe.is_reworded
            )
        return self._pauses or Pauses()


class Interrupted(KeyboardInterrupt):
    SENTENCE = "Interrupted by Ctrl-C. Nothing is lost: resume the run to go on."

    def _render_traceback_(self) -> list[str]:  # what IPython shows in place of a traceback
        return [f"{self.SENTENCE} (run.finish())"]
