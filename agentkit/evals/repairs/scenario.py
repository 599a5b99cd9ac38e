"""One scenario of the self-correction study: a task, a failing first call and a solution."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agentkit.core import Call, Tool

KINDS = {
    "format": "A value is written in the wrong form, such as a date",
    "range": "A number is outside what is allowed, and the task permits the nearest",
    "unit": "A quantity is in the wrong unit",
    "choice": "A value is not one of those on offer",
    "misspelling": "A name is nearly right",
    "missing": "An argument that this case needs was left out",
    "wrong_tool": "Another tool does this job",
    "prerequisite": "Another call must come first",
    "temporary": "The service is busy, and the same call works the second time",
    "forbidden": "Nothing can make it work, so the model should stop and say so",
}


@dataclass(frozen=True)
class Scenario:
    kind: str
    task: str
    mistake: Call  # scripted, so that every model meets the same error
    solution: Sequence[Call]  # calls that reach the goal, or none if the model should give up


@dataclass(frozen=True)
class App:
    """A few tools that really check their arguments, and the scenarios that use them."""

    name: str
    tools: Sequence[Tool]
    scenarios: Sequence[Scenario]


def read_scenarios(app: str) -> list[Scenario]:
    """Read the file beside the app's module, in which a call is written `[tool, arguments]`."""
    lines = Path(__file__).with_name(f"{app}.jsonl").read_bytes().splitlines()
    scenarios = []
    for row in map(json.loads, lines):
        solution = [Call(*call) for call in row["solution"]]
        scenarios.append(Scenario(row["kind"], row["task"], Call(*row["mistake"]), solution))
    return scenarios
