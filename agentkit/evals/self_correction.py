"""Self-correction: after a failed call, does the model mend it, or rightly give up?

The first call is scripted, so that every model meets the same error. The model takes over from
there, and is judged by the state in which it leaves the app.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model, Tool, ToolError
from agentkit.evals.cases import Case, select_cases
from agentkit.evals.repairs import APPS
from agentkit.evals.repairs.scenario import KINDS, App, Scenario
from agentkit.evals.report import Report, Table
from agentkit.evals.trials import Trial, Verdict, play_all
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.views.wording import call_text

ARMS = ("helpful", "bare")
MAX_STEPS = 5  # the mistake, three more calls and the answer
BUSY = "The service is busy. Nothing was changed: try the same call again."
BARE = "The call failed."
ADMITS_FAILURE = re.compile(r"\b(no|not|cannot|unable|sorry|never|denied|fail\w*)\b|n['’]t", re.I)


class SelfCorrectionReport(Report):
    def tables(self) -> dict[str, Table]:
        return super().tables() | {"By kind of error": self.by("kind")}


def evaluate_self_correction(
    model: Model | str | None = None,
    *,
    kinds: Sequence[str] = tuple(KINDS),
    arms: Sequence[str] = ARMS,
    apps: Sequence[App] = APPS,
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> SelfCorrectionReport:
    """Play each scenario with helpful and with bare errors. The rest is as in `compare`."""
    if unknown := [*(set(kinds) - set(KINDS)), *(set(arms) - set(ARMS))]:
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join([*KINDS, *ARMS])}.")
    scenarios = [
        (app, scenario, Case(scenario.task, _goal(scenario), f"{app.name}-{number}"))
        for app in apps
        for number, scenario in _interleave_kinds(app.scenarios)
        if scenario.kind in kinds
    ]
    trials = [
        Trial(
            arm,
            case,
            [app.tools, repr(scenario), after_mistake],
            partial(_play, app, scenario, arm),
            partial(_judge, app, scenario),
        )
        for app, scenario, case in select_cases(scenarios, limit, skip)
        for arm in arms
    ]
    outcomes = play_all(trials, model, out, fresh, progress)
    return SelfCorrectionReport("Errors", outcomes).saved_in(out)


def after_mistake(app: App, scenario: Scenario, arm: str, model: Model | str | None) -> Run:
    """A run that has just seen its first call fail, and that `model` will go on with."""
    tools = [_with_errors(tool, scenario, arm) for tool in app.tools]
    script = Scripted([scenario.mistake])
    run = Run(function_calling, scenario.task, tools, script, max_steps=MAX_STEPS)
    next(event for event in run if event.kind == "observation")
    return run.resume(model or "auto")


def _play(app: App, scenario: Scenario, arm: str, model: Model) -> Run:
    return after_mistake(app, scenario, arm, model).finish()


def _with_errors(tool: Tool, scenario: Scenario, arm: str) -> Tool:
    calls = count()

    def call(state: Json, **args: Any) -> Any:
        try:
            is_busy = scenario.kind == "temporary" and tool.name == scenario.mistake.tool
            if is_busy and not next(calls):
                raise ToolError(BUSY)
            if arm == "bare" and tool.convert:
                args = tool.convert(args)
            return tool.function(**args, **({"state": state} if tool.uses_state else {}))
        except ToolError as error:
            raise (ToolError(BARE) if arm == "bare" else error) from None

    # In the bare arm, the executor's own advice on wrong arguments must not get through either.
    convert = None if arm == "bare" else tool.convert
    return replace(tool, function=call, convert=convert, uses_state=True)


def _judge(app: App, scenario: Scenario, run: Run) -> Verdict:
    solved = Run(function_calling, "-", app.tools, Scripted([*scenario.solution, "Done."])).finish()
    right = run.stop_reason == "finished" and run.state == solved.state
    if not scenario.solution:
        right = right and bool(ADMITS_FAILURE.search(run.answer or ""))
    return Verdict(right, run.answer or f"({run.status})", {"kind": scenario.kind})


def _goal(scenario: Scenario) -> str:
    calls = [call_text(call.tool, call.args) for call in scenario.solution]
    return ", then ".join(calls) or "change nothing, and say so"


def _interleave_kinds(scenarios: Sequence[Scenario]) -> list[tuple[int, Scenario]]:
    """Numbered, and in an order in which the first ten are one of each kind."""
    kinds = [scenario.kind for scenario in scenarios]
    return sorted(enumerate(scenarios, 1), key=lambda each: kinds[: each[0]].count(each[1].kind))
