"""Rows of the Berkeley Function Calling Leaderboard: is the first reply the right calls?"""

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
from agentkit.evals.trials import Trial, Verdict, play_all

JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def evaluate_bfcl(path: Path, limit: int, **common: Any) -> Report:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()[:limit]]
    trials = [
        Trial(
            "function_calling",
            Case(row["question"], json.dumps(row["ground_truth"]), row["id"]),
            row["functions"],
            partial(_play, row),
            partial(_judge, row),
        )
        for row in rows
    ]
    return ByKind("Pattern", play_all(trials, **common)).saved_in(common["out"])


def _play(row: Json, model: Model) -> Run:
    tools = [
        Tool(each["name"], each["description"], _as_json_schema(each["parameters"]), str)
        for each in row["functions"]
    ]
    run = Run("function_calling", row["question"], tools, model)
    next(event for event in run if event.kind in ("action", "answer", "error"))
    return run


def _as_json_schema(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        key: JSON_TYPES.get(item, item)
        if key == "type" and isinstance(item, str)
        else _as_json_schema(item)
        for key, item in value.items()
    }


def _judge(row: Json, run: Run) -> Verdict:
    calls, wanted = run.log.replies[-1].calls if run.log.replies else [], row["ground_truth"]
    right = (
        run.status != "failed"
        and len(calls) == len(wanted)
        and any(all(map(_is_call, order, wanted)) for order in permutations(calls))
    )
    given = json.dumps([{call.tool: call.args} for call in calls], ensure_ascii=False)
    return Verdict(right, given, {"kind": row["category"]})


def _is_call(call: Call, wanted: Json) -> bool:
    return call.tool in wanted and _matches(call.args, wanted[call.tool])


def _matches(given: Any, wanted: Any) -> bool:
    """An object lists the accepted values of each key, where "" lets the key be left out."""
    if isinstance(wanted, dict):
        return (
            isinstance(given, dict)
            and given.keys() <= wanted.keys()
            and all(any(_matches(given.get(k, ""), v) for v in wanted[k]) for k in wanted)
        )
    if isinstance(wanted, list):
        is_alike = isinstance(given, list) and len(given) == len(wanted)
        return is_alike and all(map(_matches, given, wanted))
    if isinstance(wanted, str) and isinstance(given, str):
        return _plain(given) == _plain(wanted)
    return bool(given == wanted)


def _plain(text: str) -> str:
    return re.sub(r"[\s,./_*^-]", "", text).lower()
