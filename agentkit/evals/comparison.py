"""A comparison of patterns on the same cases."""

import inspect
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model, Phrase
from agentkit.core.requests import is_a_pydantic_class, json_schema_of
from agentkit.evals.cases import Case, as_cases, check_choices, select_cases
from agentkit.evals.labels import LabelSource, as_labels
from agentkit.evals.outcome import Verdict, answer_of
from agentkit.evals.report import Report
from agentkit.evals.scorers import Scorer, checked_scorer, verdict_of
from agentkit.evals.scoring import MATCHES, is_right
from agentkit.evals.simulated_user import SimulatedUser, conversation, has_user_failed
from agentkit.evals.trials import Trial, run_trials
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.models import Person
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.budget import is_a_budget, is_a_price_list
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
    score: Scorer | None = None,
    labels: LabelSource | None = None,
    user: SimulatedUser | None = None,
    approve: Collection[str] = (),
    trials: int = 1,
    temperature: float | None = None,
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
        cases: A CSV, Excel or JSON Lines file, Cases, or (question, answer) pairs.
        match: "contains" accepts the answer inside a sentence, and "exact" does not.
        score: In place of `match`: a Judge, or a function of (run) or (run, case) to a bool.
        labels: Which runs are really right: a file like results.csv, or a dict by `run_id`.
        user: A simulated user, who has each question as a hidden goal and talks to the pattern.
        approve: The names of the tools whose calls are approved without asking anybody.
        trials: How many times each case is run.
        temperature: By default, several trials are sampled at 0.7, or at the model's own setting.
        out: A folder for the runs and the report. The runs that it already holds are reused.
        fresh: Run every case again, even if `out` holds its run.
        options: `output_type`, `budget` and `prices` are passed to every run. Others, such as
            `max_steps`, are passed to the patterns that accept them.
    """
    if match not in MATCHES:
        raise ValueError(
            Phrase('match must be "contains" or "exact", not {value}.', value=repr(match))
        )
    if user and not score:
        raise ValueError(
            Phrase("A conversation has no single answer to match. Give a scorer or a judge.")
        )
    scorer = checked_scorer(score, model, out, fresh) if score else partial(_matches, match)
    given_labels = as_labels(labels)
    selected = select_cases(as_cases(cases, needs_answers=not score), limit, skip)
    tools = None if tools is None else list(Registry(tools))
    approved = [approve] if isinstance(approve, str) else sorted(approve)
    contestants = {
        name: Contestant(arm, tools, _options_for(arm, options, temperature), user, approved)
        for name, arm in _arms_by_name(patterns).items()
    }
    for option in options:
        if not any(option in contestant.options for contestant in contestants.values()):
            raise ValueError(Phrase("None of these patterns takes the option {name}.", name=option))
    if approved:
        runs = [contestant.prepare(selected[0], Person()) for contestant in contestants.values()]
        check_choices(approved, sorted({tool.name for run in runs for tool in run.recipe.tools}))
    plan = [
        Trial(
            name,
            case,
            contestant.setup,
            partial(contestant.play, case),
            partial(_score, scorer, case),
            partial(contestant.prepare, case),
        )
        # One pattern's cases run together, so that a server can reuse its cache of the prompt.
        for name, contestant in contestants.items()
        for case in selected
    ]
    model = user.beside(model) if user else model
    outcomes = run_trials(plan, model, out, fresh, progress, trials, temperature)
    return Report(Phrase("Pattern"), outcomes, given_labels).saved_in(out)


@dataclass(frozen=True)
class Contestant:
    """A pattern or a flow, with all that its runs are made from."""

    arm: Arm
    tools: Tools | None
    options: Json
    user: SimulatedUser | None
    approved_tools: list[str]

    def prepare(self, case: Case, model: Model) -> Run:
        # The model that is passed here already includes the simulated user's.
        make_run = replace(self.user, model=None).talk_to if self.user else Run
        return make_run(
            self.arm, case.question, self.tools, model, state=case.state, **self.options
        )

    def play(self, case: Case, model: Model) -> Run:
        run = self.prepare(case, model).finish()
        while calls := [call for call in run.pending if call.tool in self.approved_tools]:
            run.approve(calls[0].id, by=Phrase("the evaluation"))
            run.finish()
        return run

    @property
    def setup(self) -> list[object]:
        """Everything here that could change a run."""
        options = dict(self.options)
        has_cost_limit = getattr(options.get("budget"), "cost", None) is not None
        if is_a_price_list(options.get("prices")) and not has_cost_limit:
            options.pop("prices", None)  # they then change only the report
        output_type = options.get("output_type")
        schema = json_schema_of(output_type) if is_a_pydantic_class(output_type) else {}
        arm = self.arm.to_dict() if isinstance(self.arm, Flow) else self.arm
        user = self.user and [conversation, self.user.max_turns]
        return [arm, self.tools, options, schema, user, self.approved_tools]


def _score(scorer: Scorer, case: Case, run: Run) -> Verdict:
    if has_user_failed(run):  # this says nothing about the agent
        return Verdict(None, answer_of(run), {"reason": run.events[-1].text})
    return verdict_of(scorer, run, case)


def _matches(match: str, run: Run, case: Case) -> bool:
    return is_right(run.answer or "", case.answer, case.question, match)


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


def _options_for(arm: Arm, options: Json, temperature: float | None) -> Json:
    """Return the options that a run of this pattern or flow accepts."""
    parameters = inspect.signature(run_flow if isinstance(arm, Flow) else arm).parameters
    if temperature is not None and "temperature" in parameters:  # or the pattern's own would win
        options = options | {"temperature": temperature}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return dict(options)
    return {
        name: value
        for name, value in options.items()
        if name in parameters or _is_for_every_pattern(name, value)
    }


def _is_for_every_pattern(name: str, value: object) -> bool:
    """Say whether Run itself takes an option. A pattern may have its own of the same name."""
    if name == "output_type":
        return value is None or is_a_pydantic_class(value)
    return (name == "budget" and is_a_budget(value)) or (
        name == "prices" and is_a_price_list(value)
    )
