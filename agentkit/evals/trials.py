"""Play each case, judge it, and keep it, so that an interrupted evaluation can go on."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agentkit.core import Json, Model, ModelError
from agentkit.evals.cases import Case
from agentkit.evals.run_cache import RunCache, describe_model
from agentkit.models import choose_model
from agentkit.run import Run
from agentkit.settings import Settings
from agentkit.views import cards
from agentkit.views.markup import verbatim

# One failure may be this case's own, such as a full context. Several in a row are not.
MAX_FAILURES_IN_A_ROW = 3
NEEDS_ANOTHER_MODEL = ("no_recording", "needs_download")


class Verdict(NamedTuple):
    right: bool
    given: str
    details: Json  # further columns for the report


@dataclass(frozen=True)
class Trial:
    arm: str  # what is being compared: a pattern, or a kind of error message
    case: Case
    setup: object  # all else that could change the result, as JSON: a change means a new run
    play: Callable[[Model], Run] = field(repr=False)
    judge: Callable[[Run], Verdict] = field(repr=False)


@dataclass(frozen=True)
class Outcome:
    """One case, played and judged. In a notebook it shows as its trace."""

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
        run, mark = self.run, "✓ Right" if self.right else "✗ Wrong"
        details = "".join(f"\n{name}: {value}" for name, value in self.details.items() if value)
        verdict = verbatim(f"{mark}. Expected: {self.case.answer}{details}")
        return verdict + cards.trace(run.task, run.events, run.status)


def play_all(
    trials: Sequence[Trial],
    model: Model | str | None = None,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> list[Outcome]:
    from tqdm import tqdm

    chosen = choose_model(model, Settings())
    cache = RunCache(Path(out)) if out else None
    if cache and fresh:
        cache.forget(_key(trial, chosen) for trial in trials)
    outcomes: list[Outcome] = []
    with tqdm(trials, unit="run", delay=2, disable=not progress) as bar:
        for trial in bar:
            outcomes.append(_outcome(trial, chosen, cache))
            _stop_if_model_is_unusable(outcomes)
            bar.set_postfix(right=sum(outcome.right for outcome in outcomes), refresh=False)
    return outcomes


def _key(trial: Trial, model: Model) -> object:
    return [trial.arm, trial.case.id, trial.case.question, trial.setup, describe_model(model)]


def _outcome(trial: Trial, model: Model, cache: RunCache | None) -> Outcome:
    if kept := cache and cache.find(_key(trial, model)):
        run, seconds = kept
    else:
        began = time.perf_counter()
        run = trial.play(model)
        seconds = time.perf_counter() - began
        # A recorded reply comes at once, so it counts for the time that it once took.
        seconds += sum(reply.seconds for reply in run.log.replies if reply.source == "recorded")
        if cache and run.status != "failed":  # a failed one is tried again next time
            cache.save(_key(trial, model), run, seconds)
    return Outcome(trial.arm, trial.case, *trial.judge(run), seconds, run, reused=bool(kept))


def _stop_if_model_is_unusable(outcomes: list[Outcome]) -> None:
    latest = [outcome.run for outcome in outcomes[-MAX_FAILURES_IN_A_ROW:]]
    all_failed = [run.stop_reason for run in latest] == ["model_error"] * MAX_FAILURES_IN_A_ROW
    if all_failed or latest[-1].stop_reason in NEEDS_ANOTHER_MODEL:
        raise ModelError(latest[-1].events[-1].text, str(latest[-1].stop_reason))
