"""A comparison of patterns on questions with known answers."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model, Phrase
from agentkit.evals.cases import Case, as_cases, select_cases
from agentkit.evals.report import Report
from agentkit.evals.scoring import MATCHES, is_right
from agentkit.evals.trials import Trial, Verdict, run_trials
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import FLOW, Tools, find_pattern, flow_if_named
from agentkit.tools import Registry

Arm = Pattern | Flow  # one of the things that an experiment compares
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
        out: A folder for the runs and the report. The runs that it already holds are reused.
        fresh: Run every case again, even if `out` holds its run.
        options: Options such as `max_steps`. Each is passed to the patterns that accept it.
    """
    if match not in MATCHES:
        raise ValueError(
            Phrase('match must be "contains" or "exact", not {value}.', value=repr(match))
        )
    arms = _arms_by_name(patterns)
    selected = select_cases(as_cases(cases), limit, skip)
    tools = None if tools is None else list(Registry(tools))
    arm_options = {name: _options_for(arm, options) for name, arm in arms.items()}
    for option in options:
        if not any(option in accepted for accepted in arm_options.values()):
            raise ValueError(Phrase("None of these patterns takes the option {name}.", name=option))
    trials = [
        Trial(
            name,
            case,
            [arm.to_dict() if isinstance(arm, Flow) else arm, tools, arm_options[name]],
            partial(_play, arm, case, tools, arm_options[name]),
            partial(_judge, case, match),
        )
        # One pattern's cases run together, so that a server can reuse its cache of the prompt.
        for name, arm in arms.items()
        for case in selected
    ]
    return Report(Phrase("Pattern"), run_trials(trials, model, out, fresh, progress)).saved_in(out)


def _arms_by_name(patterns: Patterns) -> dict[str, Arm]:
    if isinstance(patterns, Mapping):
        return {name: _resolve(pattern) for name, pattern in patterns.items()}
    listed = patterns if isinstance(patterns, list | tuple) else [patterns]
    arms: dict[str, Arm] = {}
    for arm in map(_resolve, listed):
        name = FLOW + arm.name if isinstance(arm, Flow) else getattr(arm, "__name__", "pattern")
        if name in arms and arms[name] is not arm:
            name = f"{name} {len(arms) + 1}"
        arms[name] = arm
    if not arms:
        raise ValueError(Phrase("Name at least one pattern."))
    return arms


def _resolve(pattern: Any) -> Arm:
    pattern = flow_if_named(pattern)
    return pattern if isinstance(pattern, Flow) else find_pattern(pattern)


def _options_for(arm: Arm, options: Json) -> Json:
    """Return the options that this pattern or flow accepts."""
    parameters = inspect.signature(run_flow if isinstance(arm, Flow) else arm).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return dict(options)
    return {name: value for name, value in options.items() if name in parameters}


def _play(pattern: Arm, case: Case, tools: Tools | None, options: Json, model: Model) -> Run:
    return Run(pattern, case.question, tools, model, **options).finish()


def _judge(case: Case, match: str, run: Run) -> Verdict:
    if run.answer is None:
        return Verdict(False, f"({run.status}, with no answer)", {})
    return Verdict(is_right(run.answer, case.answer, case.question, match), run.answer, {})
