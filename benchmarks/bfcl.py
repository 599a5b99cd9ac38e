"""Check the calls of the first reply, on rows of the Berkeley Function Calling Leaderboard."""

import json
import re
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from mixed import ByKind

from agentkit import Run
from agentkit.core import Call, Json, Model, Tool
from agentkit.evals import Case, Report
from agentkit.evals.outcome import Verdict
from agentkit.evals.trials import Trial, run_trials

JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def evaluate_bfcl(path: Path, limit: int, **common: Any) -> Report:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()[:limit]]
    trials = [
        Trial(
            "function_calling",
            Case(row["question"], json.dumps(row["ground_truth"]), row["id"]),
            row["functions"],
            partial(_run, row),
            partial(_judge, row),
        )
        for row in rows
    ]
    return ByKind("Pattern", run_trials(trials, **common)).saved_in(common["out"])


def _run(row: Json, model: Model) -> Run:
    tools = [
        Tool(spec["name"], spec["description"], _as_json_schema(spec["parameters"]), str)
        for spec in row["functions"]
    ]
    run = Run("function_calling", row["question"], tools, model)
    for event in run:
        if event.kind in ("action", "answer", "error"):  # the first reply is complete
            break
    return run


def _as_json_schema(value: Any) -> Any:
    """Replace BFCL's Python names of types with JSON Schema's."""
    if not isinstance(value, dict):
        return value
    schema = {key: _as_json_schema(item) for key, item in value.items()}
    if isinstance(schema.get("type"), str):
        schema["type"] = JSON_TYPES.get(schema["type"], schema["type"])
    return schema


def _judge(row: Json, run: Run) -> Verdict:
    calls = run.log.replies[-1].calls if run.log.replies else []
    expected = row["ground_truth"]
    right = (
        run.status != "failed"
        and len(calls) == len(expected)
        and any(all(map(_is_expected_call, order, expected)) for order in permutations(calls))
    )
    actual = json.dumps([{call.tool: call.args} for call in calls], ensure_ascii=False)
    return Verdict(right, actual, {"kind": row["category"]})


def _is_expected_call(call: Call, expected: Json) -> bool:
    return call.tool in expected and _matches(call.args, expected[call.tool])


def _matches(actual: Any, expected: Any) -> bool:
    """Compare a value with BFCL's ground truth.

    An expected object lists the accepted values of each key, and "" lets the key be left out.
    """
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() <= expected.keys()
            and all(
                any(_matches(actual.get(key, ""), value) for value in expected[key])
                for key in expected
            )
        )
    if isinstance(expected, list):
        has_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return has_same_length and all(map(_matches, actual, expected))
    if isinstance(expected, str) and isinstance(actual, str):
        return _normalised(actual) == _normalised(expected)
    return bool(actual == expected)


def _normalised(text: str) -> str:
    return re.sub(r"[\s,./_*^-]", "", text).lower()
