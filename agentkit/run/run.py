"""`Run`: one pattern at work on one task, to be stepped, decided on, saved and forked."""

import math
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from threading import RLock
from typing import Any, Self

from agentkit.core import Event, Json, Model, ModelError
from agentkit.core.events import Place
from agentkit.core.runner import Runner
from agentkit.flows import Flow
from agentkit.host.atomic import write_atomically
from agentkit.host.settings import Settings
from agentkit.host.watchdog import Stuck, watchdog
from agentkit.models import Person, Recorded, Scripted, choose_model
from agentkit.models.tidy import Tidied
from agentkit.patterns import Pattern
from agentkit.run import log_edits, showing
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pauses
from agentkit.run.recipe import Recipe, Tools
from agentkit.storage.saved_run import SavedRun
from agentkit.tools import Executor, Registry
from agentkit.tools.state import with_changes
from agentkit.toolsets import variant_for_run
from agentkit.views import cards
from agentkit.views.flow_graph import variables
from agentkit.views.graphs import Picture
from agentkit.views.plan_graph import plan_graph
from agentkit.views.source import Code

MAX_REQUESTS = 10_000
STOPPED = "Stopped. Nothing is lost: go on, and the model is asked again."
_FREE_MODELS: dict[type, str] = {Recorded: "recorded", Person: "you"}


class Run:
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
        self.patience = math.inf  # for a pattern that is busy and does not yield, in seconds
        self._lock = RLock()
        return self

    # Stepping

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

    # Questions for a person

    @property
    def pending(self) -> list[Event]:
        """The calls that wait for a decision, each with `id`, `tool`, `args` and `reason`.

        The id names the question. A call that is asked about a second time has a new one.
        """
        return [event for event in list(self.log.questions.values()) if event.kind == "approval"]

    @property
    def prompts(self) -> list[Event]:
        """The requests that wait for you to be the model, each with `id` and `request`."""
        return [event for event in list(self.log.questions.values()) if event.kind == "prompt"]

    def approve(self, id: str, args: Json | None = None, by: str = "person") -> None:
        """Let a waiting call run when the run goes on, with other arguments if given."""
        with self._lock:
            verdict = {"approved": True, "reason": "", "by": by}
            log_edits.decide(self.log, self._executor, id, verdict, args)

    def reject(self, id: str, reason: str = "", by: str = "person") -> None:
        """Refuse a waiting call. The model is told the reason."""
        with self._lock:
            verdict = {"approved": False, "reason": str(reason or ""), "by": by}
            log_edits.decide(self.log, self._executor, id, verdict)

    def reply(self, text: str, id: str = "") -> None:
        """Be the model: answer the first waiting prompt, or the one with this id."""
        with self._lock:
            prompt = next((prompt for prompt in self.prompts if id in ("", prompt.id)), None)
            if not (prompt and prompt.request):
                raise ValueError('No such prompt is waiting. Use model="you", and step to one.')
            self.log.add(log_edits.written_reply(text, prompt.request, prompt.place))

    # Time travel: each gives a new run, and leaves this one as it is

    def fork(self, seq: int, text: str | None = None, model: Model | str | None = None) -> "Run":
        """The same run, had this event's observation, or the reply behind it, been `text`."""
        if text is None:
            return self._with(log_edits.up_to(self.log, seq), model)
        if not isinstance(text, str):
            raise TypeError(f"An observation or a reply is text, not {type(text).__name__}.")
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
        self.to_saved().write(Path(path))

    def export(self, path: str | Path) -> None:
        """Write one HTML file that steps through the events so far, with no network."""
        write_atomically(Path(path), showing.as_one_file(self))

    def keep_in(self, path: str | Path) -> None:
        """Save now and around every tool call, so that not even a crash hides one that ran."""
        self.log.save = lambda: self.save(path)
        self.save(path)

    def to_saved(self) -> SavedRun:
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
        return object.__new__(cls)._set_up(recipe, RunLog(saved.entries), model)

    # Showing it

    def flowchart(self) -> Picture:
        """The pattern's flowchart, lit where this run stands."""
        return showing.chart(self.recipe, self.events + self.pending)

    def code(self, seq: int | None = None) -> Code:
        """The pattern's source, lit where it was paused at this event; by default the latest."""
        seq = len(self.log.events) if seq is None else seq
        return showing.code(self, seq and log_edits.event_at(self.log, seq).seq)

    @property
    def pauses(self) -> Pauses:
        if not self._pauses and self.log.entries and not self.recipe.missing:
            self._pauses = Pauses.replayed(
                self.recipe.start(), self.log, MAX_REQUESTS, self.recipe.is_reworded
            )
        return self._pauses or Pauses()

    def plan_graph(self) -> Picture | None:
        return plan_graph(self.log.events)

    def __repr__(self) -> str:
        name = self.recipe.pattern_name
        return f"<Run of {name}: {self.status}, {len(self.log.events)} events>"

    def _repr_html_(self) -> str:
        return showing.trace(self)


class Interrupted(KeyboardInterrupt):
    SENTENCE = "Interrupted by Ctrl-C. Nothing is lost: resume the run to go on."

    def _render_traceback_(self) -> list[str]:  # what IPython shows in place of a traceback
        return [f"{self.SENTENCE} (run.finish())"]


# core/ knows nothing of drawing, so events learn here how to show themselves in a notebook.
Event._repr_html_ = cards.card_by_itself  # type: ignore[attr-defined]
