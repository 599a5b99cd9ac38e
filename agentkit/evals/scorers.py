"""A scorer is any function that takes a finished run, and perhaps its case, and returns a bool."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from agentkit.core import Model, Phrase
from agentkit.evals.cases import Case
from agentkit.evals.judge import Judge
from agentkit.evals.outcome import Verdict, answer_of, lacks_an_answer, lacks_its_value
from agentkit.run import Run

Scorer = Callable[..., Any]


class ScorerError(ValueError):
    """A scorer has a mistake. To count its run as wrong, or to skip it, would bias the result."""


def checked_scorer(
    score: Scorer, model: Model | str | None, out: str | Path | None, fresh: bool
) -> Scorer:
    """Refuse a function that cannot be a scorer. Give a judge the evaluation's model and folder."""
    if isinstance(score, Judge):
        return replace(
            score, model=score.model or model, out=score.out or out, fresh=score.fresh or fresh
        )
    if not (callable(score) and _required_parameters(score) <= 2):
        raise ScorerError(Phrase("A scorer is a function that takes (run) or (run, case)."))
    return score


def verdict_of(score: Scorer, run: Run, case: Case) -> Verdict:
    """Call a scorer, and turn what it returns into a verdict."""
    # A scorer gets only finished runs. A check such as "no refund was paid" would pass the others.
    if run.status != "done" or lacks_an_answer(run) or lacks_its_value(run):
        return Verdict(False, answer_of(run))
    if isinstance(score, Judge):
        return score(run, case)
    try:
        result = _call(score, run, case)
    except Exception as error:
        line = traceback.extract_tb(error.__traceback__)[2:3]  # the first two are in this file
        cause = Phrase("{type}: {message}", type=type(error).__name__, message=error)
        if line:
            file = Path(line[0].filename).name
            cause = Phrase(
                "{file}, line {line}: {cause}", file=file, line=line[0].lineno, cause=cause
            )
        raise ScorerError(
            Phrase("The scorer failed on case {id}: {cause}", id=case.id, cause=cause)
        ) from error
    match result:
        case Verdict():
            return result
        case (0 | 1 as right, str(reason)):  # True equals 1, and False equals 0
            return Verdict(bool(right), answer_of(run), {"reason": reason})
        case 0 | 1:
            return Verdict(bool(result), answer_of(run))
    raise ScorerError(
        Phrase(
            "The scorer returned {value} for case {id}. It must return True or False, "
            'or a pair such as (False, "the reason").',
            value=repr(result)[:80],
            id=case.id,
        )
    )


def _required_parameters(score: Scorer) -> int:
    parameters = inspect.signature(score).parameters.values()
    named = [
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return sum(parameter.default is parameter.empty for parameter in named)


def _call(score: Scorer, run: Run, case: Case) -> Any:
    if "case" in list(inspect.signature(score).parameters)[1:]:
        return score(run, case=case)
    return score(run, case) if _required_parameters(score) == 2 else score(run)
