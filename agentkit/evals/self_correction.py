"""Self-correction: after a call fails, does the model fix it, or give up when it should?

The first call is scripted, so that every model meets the same error. The model takes over from
there, and is judged by the state in which it leaves the app.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model, Phrase, Tool, ToolError
from agentkit.evals.cases import Case, check_choices, select_cases
from agentkit.evals.outcome import Verdict
from agentkit.evals.repairs import load_apps
from agentkit.evals.repairs.scenario import KINDS, App, Scenario
from agentkit.evals.report import Report, Table
from agentkit.evals.trials import Trial, run_trials
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.views.wording import call_text

ARMS = ("helpful", "bare")  # the tool's own error message, or only "The call failed."
MAX_STEPS = 5  # the mistake, three more calls and the answer
BUSY = Phrase("The service is busy. Nothing was changed: try the same call again.")
BARE = Phrase("The call failed.")
ADMITS_FAILURE = re.compile(r"\b(no|not|cannot|unable|sorry|never|denied|fail\w*)\b|n['’]t", re.I)


class SelfCorrectionReport(Report):
    def tables(self) -> dict[str, Table]:
        return super().tables() | {Phrase("By kind of error"): self.by("kind")}


def evaluate_self_correction(
    model: Model | str | None = None,
    *,
    kinds: Sequence[str] = tuple(KINDS),
    arms: Sequence[str] = ARMS,
    apps: Sequence[App] | None = None,
    trials: int = 1,
    temperature: float | None = None,
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> SelfCorrectionReport:
    """Run each scenario with helpful and with bare errors. Other arguments are as in `compare`."""
    check_choices(kinds, KINDS)
    check_choices(arms, ARMS)
    scenarios = [
        (app, scenario, Case(scenario.task, _goal(scenario), f"{app.name}-{number}"))
        for app in (load_apps() if apps is None else apps)
        for number, scenario in _interleave_kinds(app.scenarios)
        if scenario.kind in kinds
    ]
    plan = [
        Trial(
            arm,
            case,
            [app.tools, repr(scenario), after_mistake],
            partial(_play, app, scenario, arm),
            partial(_score, app, scenario),
        )
        for app, scenario, case in select_cases(scenarios, limit, skip)
        for arm in arms
    ]
    outcomes = run_trials(plan, model, out, fresh, progress, trials, temperature)
    return SelfCorrectionReport(Phrase("Errors"), outcomes).saved_in(out)


def after_mistake(app: App, scenario: Scenario, arm: str, model: Model | str | None) -> Run:
    """Return a run whose first call has just failed, and which `model` will continue."""
    tools = [_with_errors(tool, scenario, arm) for tool in app.tools]
    script = Scripted([scenario.mistake])
    run = Run(function_calling, scenario.task, tools, script, max_steps=MAX_STEPS)
    for event in run:
        if event.kind == "observation":
            break
    return run.resume(model or "auto")


def _play(app: App, scenario: Scenario, arm: str, model: Model) -> Run:
    return after_mistake(app, scenario, arm, model).finish()


def _with_errors(tool: Tool, scenario: Scenario, arm: str) -> Tool:
    """Wrap a tool so that it is busy once in a temporary scenario, and terse in the bare arm."""
    is_busy = scenario.kind == "temporary" and tool.name == scenario.mistake.tool

    def call(state: Json, **args: Any) -> Any:
        nonlocal is_busy
        try:
            if is_busy:
                is_busy = False
                raise ToolError(BUSY)
            if arm == "bare" and tool.convert:
                args = tool.convert(args)
            if tool.uses_state:
                return tool.function(**args, state=state)
            return tool.function(**args)
        except ToolError:
            if arm == "bare":
                raise ToolError(BARE) from None
            raise

    # In the bare arm, `call` converts the arguments, so that advice on wrong ones is hidden too.
    convert = None if arm == "bare" else tool.convert
    return replace(tool, function=call, convert=convert, uses_state=True)


def _score(app: App, scenario: Scenario, run: Run) -> Verdict:
    solved = Run(function_calling, "-", app.tools, Scripted([*scenario.solution, "Done."])).finish()
    right = run.stop_reason == "finished" and run.state == solved.state
    if not scenario.solution:
        right = right and bool(ADMITS_FAILURE.search(run.answer or ""))
    return Verdict(right, run.answer or f"({run.status})", {"kind": scenario.kind})


def _goal(scenario: Scenario) -> str:
    if not scenario.solution:
        return Phrase("change nothing, and say so")
    goal, *later_calls = [call_text(call.tool, call.args) for call in scenario.solution]
    for call in later_calls:
        goal = Phrase("{first}, then {second}", first=goal, second=call)
    return goal


def _interleave_kinds(scenarios: Sequence[Scenario]) -> list[tuple[int, Scenario]]:
    """Number the scenarios, and order them so that the first ten are one of each kind."""
    counts = Counter[str]()
    ranked = []
    for number, scenario in enumerate(scenarios, 1):
        counts[scenario.kind] += 1
        ranked.append((counts[scenario.kind], number, scenario))
    return [(number, scenario) for _, number, scenario in sorted(ranked)]
