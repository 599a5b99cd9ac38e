"""Trials: each case is run, scored and saved, so that an interrupted evaluation can continue."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from agentkit.core import Model, ModelError
from agentkit.evals.cases import Case
from agentkit.evals.fingerprints import describe_model
from agentkit.evals.outcome import Outcome, Verdict, has_error
from agentkit.evals.run_cache import RunCache, cache_key
from agentkit.evals.sampling import models_for_trials
from agentkit.evals.simulated_user import has_user_failed
from agentkit.host.browser import IN_BROWSER
from agentkit.models import choose_model
from agentkit.run import Run
from agentkit.settings import Settings

T = TypeVar("T")

# One failure may be caused by its case, as with a full context. Several in a row mean an outage.
MAX_FAILURES_IN_A_ROW = 3
NEEDS_ANOTHER_MODEL = ("no_recording", "needs_download")


@dataclass(frozen=True)
class Trial:
    """One case under one arm, with the functions that run it and score it."""

    arm: str  # what is being compared: a pattern, or a kind of error message
    case: Case
    setup: object  # everything else that could change the run, and so requires a new one
    play: Callable[[Model], Run] = field(repr=False)
    score: Callable[[Run], Verdict] = field(repr=False)
    # Makes the run without starting it. This is needed if a saved file cannot hold all of a run.
    prepare: Callable[[Model], Run] | None = field(default=None, repr=False)


def run_trials(
    plan: Sequence[Trial],
    model: Model | str | None = None,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
    trials: int = 1,
    temperature: float | None = None,
) -> list[Outcome]:
    """Run and score each part of the plan `trials` times. Runs that `out` holds are reused."""
    models = models_for_trials(choose_model(model, Settings()), trials, temperature)
    jobs = [(trial, number, each) for trial in plan for number, each in enumerate(models, 1)]
    cache = RunCache(Path(out, "runs")) if out else None
    if cache and fresh:
        for trial, _, each in jobs:
            cache.forget(_key(trial, each))
    return collect_outcomes(jobs, lambda job: _outcome(*job, cache), progress)


def collect_outcomes(
    jobs: Iterable[T], outcome_of: Callable[[T], Outcome], progress: bool
) -> list[Outcome]:
    """Work through the jobs with a progress bar, and stop if a model cannot be used."""
    from tqdm import tqdm

    if IN_BROWSER:
        tqdm.monitor_interval = 0  # or tqdm warns that it cannot start its thread
    outcomes: list[Outcome] = []
    with tqdm(jobs, unit="run", delay=2, disable=not progress) as bar:
        for job in bar:
            outcomes.append(outcome_of(job))
            recent = outcomes[-MAX_FAILURES_IN_A_ROW:]
            _stop_if_model_is_unusable([outcome.judge_run or outcome.run for outcome in recent])
            bar.set_postfix(right=sum(bool(outcome.right) for outcome in outcomes), refresh=False)
    return outcomes


def _key(trial: Trial, model: Model) -> str:
    case = [trial.case.id, trial.case.question, trial.case.state]
    return cache_key([trial.arm, case, trial.setup, describe_model(model)])


def _outcome(trial: Trial, number: int, model: Model, cache: RunCache | None) -> Outcome:
    key = _key(trial, model) if cache else ""
    cached = cache.find(key) if cache else None
    if cached and trial.prepare:
        run, seconds = cached.restore_into(trial.prepare(model)), cached.seconds
    elif cached:
        run, seconds = Run.load(cached.saved, model=model), cached.seconds
    else:
        run, seconds = _timed_run(trial, model)
    reward = None
    try:
        verdict = trial.score(run)
        reward = None if verdict.right is None else int(verdict.right)
    finally:  # neither a mistake in a scorer nor Ctrl-C during a verdict loses the run
        # A run that failed, or whose simulated user did, is tried again next time.
        if cache and not has_error(run) and not has_user_failed(run):
            about = {"name": trial.arm, "task_id": trial.case.id, "trial": number, "reward": reward}
            cache.save(key, run, seconds, **about)
    return Outcome(
        trial.arm,
        trial.case,
        **vars(verdict),
        seconds=seconds,
        run=run,
        reused=cached is not None,
        trial=number,
    )


def _timed_run(trial: Trial, model: Model) -> tuple[Run, float]:
    began = time.perf_counter()
    run = trial.play(model)
    seconds = time.perf_counter() - began
    # A recorded reply comes at once, so it counts for the time that it took when it was recorded.
    seconds += sum(reply.seconds for reply in run.log.replies if reply.source == "recorded")
    return run, seconds


def _stop_if_model_is_unusable(recent: list[Run]) -> None:
    last = recent[-1]
    if last.recipe.missing:  # it is from a file, so its error says nothing about today's model
        return
    failures = sum(run.stop_reason == "model_error" for run in recent)
    if failures == MAX_FAILURES_IN_A_ROW or last.stop_reason in NEEDS_ANOTHER_MODEL:
        raise ModelError(last.events[-1].text, str(last.stop_reason))
