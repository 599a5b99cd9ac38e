"""Patterns side by side, on questions with known answers."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model
from agentkit.evals.cases import Case, as_cases, some
from agentkit.evals.report import Report
from agentkit.evals.scoring import MATCHES, is_right
from agentkit.evals.trials import Trial, Verdict, play_all
from agentkit.patterns import Pattern
from agentkit.recipe import Tools, find_pattern
from agentkit.run import Run

Patterns = Sequence[Pattern | str] | Mapping[str, Pattern | str]


def compare(
    patterns: Patterns,
    cases: str | Path | Iterable[Any],
    tools: Tools | None = None,
    model: Model | str | None = None,
    *,
    match: str = "contains",
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
    label: str = "",
    **options: Any,
) -> Report:
    """Run each pattern on each case.

    Args:
        patterns: Patterns or their names; or a dict from a label to each.
        cases: A CSV or JSON Lines file, or (question, answer) pairs.
        match: "contains" accepts the answer inside a sentence, and "exact" does not.
        out: A folder for the runs and the report. What it already holds is not run again...
        fresh: ...unless this is true.
        label: Keeps these runs apart from others in `out`, as when only the documents differ.
        options: Such as `max_steps`. Each goes to the patterns that take it.
    """
    if match not in MATCHES:
        raise ValueError(f"match must be {' or '.join(MATCHES)}, not {match!r}.")
    arms, chosen = _by_name(patterns), some(as_cases(cases), limit, skip)
    tools = None if tools is None else list(tools)
    taken = {name: _options_for(pattern, options) for name, pattern in arms.items()}
    if unused := options.keys() - {option for each in taken.values() for option in each}:
        raise ValueError(f"None of these patterns takes the option {unused.pop()}.")
    trials = [
        Trial(
            name,
            case,
            [pattern, tools, taken[name], label],
            partial(_play, pattern, case, tools, taken[name]),
            partial(_judge, case, match),
        )
        # One pattern at a time, so that a server can reuse the prompt that it has read.
        for name, pattern in arms.items()
        for case in chosen
    ]
    return Report("Pattern", play_all(trials, model, out, fresh, progress)).saved_in(out)


def _by_name(patterns: Patterns) -> dict[str, Pattern]:
    if isinstance(patterns, Mapping):
        return {name: find_pattern(pattern) for name, pattern in patterns.items()}
    listed = [patterns] if isinstance(patterns, str) or callable(patterns) else patterns
    arms: dict[str, Pattern] = {}
    for pattern in map(find_pattern, listed):
        name = getattr(pattern, "__name__", "pattern")
        arms[name if arms.get(name, pattern) is pattern else f"{name} {len(arms) + 1}"] = pattern
    if not arms:
        raise ValueError("Name at least one pattern.")
    return arms


def _options_for(pattern: Pattern, options: Json) -> Json:
    parameters = inspect.signature(pattern).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return {name: value for name, value in options.items() if takes_all or name in parameters}


def _play(pattern: Pattern, case: Case, tools: Tools | None, options: Json, model: Model) -> Run:
    return Run(pattern, case.question, tools, model, **options).finish()


def _judge(case: Case, match: str, run: Run) -> Verdict:
    if run.answer is None:
        return Verdict(False, f"({run.status}, with no answer)", {})
    return Verdict(is_right(run.answer, case.answer, case.question, match), run.answer, {})
