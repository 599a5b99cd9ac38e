"""Trials: each case is run, judged and saved, so that an interrupted evaluation can continue."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agentkit.core import Json, Model, ModelError
from agentkit.evals.cases import Case
from agentkit.evals.fingerprints import describe_model
from agentkit.evals.run_cache import RunCache, cache_key
from agentkit.host.browser import IN_BROWSER
from agentkit.host.language import gettext, translate
from agentkit.models import choose_model
from agentkit.run import Run
from agentkit.settings import Settings
from agentkit.views import cards
from agentkit.views.markup import verbatim

# One failure may be caused by its case, as with a full context. Several in a row mean an outage.
MAX_FAILURES_IN_A_ROW = 3
NEEDS_ANOTHER_MODEL = ("no_recording", "needs_download")


class Verdict(NamedTuple):
    right: bool
    given: str  # the answer that the run gave
    details: Json  # further columns for the report


@dataclass(frozen=True)
class Trial:
    """One case under one arm, with the functions that run it and judge it."""

    arm: str  # what is being compared: a pattern, or a kind of error message
    case: Case
    setup: object  # everything else that could change the result, and so requires a new run
    play: Callable[[Model], Run] = field(repr=False)
    judge: Callable[[Run], Verdict] = field(repr=False)


@dataclass(frozen=True)
class Outcome:
    """A trial that has been run and judged. A notebook shows it as its trace."""

    arm: str
    case: Case
    right: bool
    given: str
    details: Json
    seconds: float
    run: Run
    reused: bool = False  # from an earlier evaluation in the same folder

    @property
    def calls(self) -> int:
        return len(self.run.log.replies)

    @property
    def tokens(self) -> int:
        return sum(reply.prompt_tokens + reply.completion_tokens for reply in self.run.log.replies)

    def _repr_html_(self) -> str:
        expected = self.case.answer
        if self.right:
            lines = [gettext("✓ Right. Expected: {answer}", answer=expected)]
        else:
            lines = [gettext("✗ Wrong. Expected: {answer}", answer=expected)]
        lines += [f"{name}: {translate(value)}" for name, value in self.details.items() if value]
        trace = cards.trace(self.run.task, self.run.events, self.run.status)
        return verbatim("\n".join(lines)) + trace


def run_trials(
    trials: Sequence[Trial],
    model: Model | str | None = None,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> list[Outcome]:
    """Run and judge each trial. Runs that the folder `out` holds are reused, unless `fresh`."""
    from tqdm import tqdm

    if IN_BROWSER:
        tqdm.monitor_interval = 0  # or tqdm warns that it cannot start its thread
    model = choose_model(model, Settings())
    cache = RunCache(Path(out)) if out else None
    if cache and fresh:
        for trial in trials:
            cache.forget(_key(trial, model))
    outcomes: list[Outcome] = []
    with tqdm(trials, unit="run", delay=2, disable=not progress) as bar:
        for trial in bar:
            outcomes.append(
                _cached_outcome(trial, model, cache) if cache else _new_outcome(trial, model)
            )
            _stop_if_model_is_unusable(outcomes)
            bar.set_postfix(right=sum(outcome.right for outcome in outcomes), refresh=False)
    return outcomes


def _key(trial: Trial, model: Model) -> str:
    return cache_key(
        [trial.arm, trial.case.id, trial.case.question, trial.setup, describe_model(model)]
    )


def _cached_outcome(trial: Trial, model: Model, cache: RunCache) -> Outcome:
    key = _key(trial, model)
    if saved := cache.find(key):
        run, seconds = saved
        return Outcome(trial.arm, trial.case, *trial.judge(run), seconds, run, reused=True)
    outcome = _new_outcome(trial, model)
    if outcome.run.status != "failed":  # a failed run is tried again next time
        cache.save(key, outcome.run, outcome.seconds)
    return outcome


def _new_outcome(trial: Trial, model: Model) -> Outcome:
    began = time.perf_counter()
    run = trial.play(model)
    seconds = time.perf_counter() - began
    # A recorded reply comes at once, so it counts for the time that it took when it was recorded.
    seconds += sum(reply.seconds for reply in run.log.replies if reply.source == "recorded")
    return Outcome(trial.arm, trial.case, *trial.judge(run), seconds, run)


def _stop_if_model_is_unusable(outcomes: list[Outcome]) -> None:
    last_run = outcomes[-1].run
    recent = outcomes[-MAX_FAILURES_IN_A_ROW:]
    failures = sum(outcome.run.stop_reason == "model_error" for outcome in recent)
    if failures == MAX_FAILURES_IN_A_ROW or last_run.stop_reason in NEEDS_ANOTHER_MODEL:
        raise ModelError(last_run.events[-1].text, str(last_run.stop_reason))
