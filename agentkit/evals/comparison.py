"""Patterns side by side, on questions with known answers."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model
from agentkit.evals.cases import Case, as_cases, select_cases
from agentkit.evals.report import Report
from agentkit.evals.scoring import MATCHES, is_right
from agentkit.evals.trials import Trial, Verdict, play_all
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import FLOW, Tools, find_pattern, flow_if_named
from agentkit.tools import Registry

Arm = Pattern | Flow
Patterns = Sequence[Arm | str] | Mapping[str, Arm | str]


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
    **options: Any,
) -> Report:
    """Run each pattern on each case.

    Args:
        patterns: Patterns, flows or their names; or a dict from a label to each.
        cases: A CSV, Excel or JSON Lines file, or (question, answer) pairs.
        match: "contains" accepts the answer inside a sentence, and "exact" does not.
        out: A folder for the runs and the report. What it already holds is not run again...
        fresh: ...unless this is true.
        options: Such as `max_steps`. Each goes to the patterns that take it.
    """
    if match not in MATCHES:
        raise ValueError(f"match must be {' or '.join(MATCHES)}, not {match!r}.")
    arms, chosen = _by_name(patterns), select_cases(as_cases(cases), limit, skip)
    tools = None if tools is None else list(Registry(tools))
    taken = {name: _options_for(pattern, options) for name, pattern in arms.items()}
    if unused := options.keys() - {option for each in taken.values() for option in each}:
        raise ValueError(f"None of these patterns takes the option {unused.pop()}.")
    trials = [
        Trial(
            name,
            case,
            [pattern.to_dict() if isinstance(pattern, Flow) else pattern, tools, taken[name]],
            partial(_play, pattern, case, tools, taken[name]),
            partial(_judge, case, match),
        )
        # One pattern at a time, so that a server can reuse the prompt that it has read.
        for name, pattern in arms.items()
        for case in chosen
    ]
    return Report("Pattern", play_all(trials, model, out, fresh, progress)).saved_in(out)


def _by_name(patterns: Patterns) -> dict[str, Arm]:
    if isinstance(patterns, Mapping):
        return {name: _resolve(pattern) for name, pattern in patterns.items()}
    listed = patterns if isinstance(patterns, list | tuple) else [patterns]
    arms: dict[str, Arm] = {}
    for arm in map(_resolve, listed):
        name = FLOW + arm.name if isinstance(arm, Flow) else getattr(arm, "__name__", "pattern")
        arms[name if arms.get(name, arm) is arm else f"{name} {len(arms) + 1}"] = arm
    if not arms:
        raise ValueError("Name at least one pattern.")
    return arms


def _resolve(given: Any) -> Arm:
    found = flow_if_named(given)
    return found if isinstance(found, Flow) else find_pattern(found)


def _options_for(arm: Arm, options: Json) -> Json:
    parameters = inspect.signature(run_flow if isinstance(arm, Flow) else arm).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return {name: value for name, value in options.items() if takes_all or name in parameters}


def _play(pattern: Arm, case: Case, tools: Tools | None, options: Json, model: Model) -> Run:
    return Run(pattern, case.question, tools, model, **options).finish()


def _judge(case: Case, match: str, run: Run) -> Verdict:
    if run.answer is None:
        return Verdict(False, f"({run.status}, with no answer)", {})
    return Verdict(is_right(run.answer, case.answer, case.question, match), run.answer, {})
