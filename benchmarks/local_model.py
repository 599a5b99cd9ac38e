"""The local model on each task set. It takes hours, and goes on where it stopped."""

import json
import os
import subprocess
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from agentkit.evals import compare, evaluate_self_correction, evaluate_triage, word_problems
from agentkit.evals.scoring import is_right
from agentkit.models import Local
from agentkit.models.local.server import serve
from agentkit.settings import Settings
from agentkit.toolsets import lesson_tools, tools_named

PAIR = ["no_tools", "react"]
OTHERS = ["function_calling", "reflection", "plan_execute_replan", "plan_execute"]
BRIEFLY = "Give the answer alone, in as few words as possible."


def smolagents(python: str) -> str:
    cases = word_problems(12)
    server = serve(Local().weights.fetch(), Settings().home)
    job = {"url": server.base_url, "key": server.api_key, "questions": [c.question for c in cases]}
    output = subprocess.check_output(
        [python, Path(__file__).with_name("smolagents_answers.py")],
        input=json.dumps(job),
        env=os.environ | {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"},
        text=True,
    )
    answers, times = zip(*map(json.loads, output.splitlines()[-len(cases) :]), strict=True)
    right = sum(is_right(a, c.answer, c.question) for a, c in zip(answers, cases, strict=True))
    return f"{right}/{len(cases)} right; seconds: {fmean(times):.1f}, {[round(t) for t in times]}"


def suites(given: Namespace) -> dict[str, Callable[..., Any]]:
    """The rows reported on come first in each file. Tuning used later ones."""
    data, tools = given.data, lesson_tools()
    return {
        "word-problems": lambda **k: compare(PAIR, word_problems(), tools, **k),
        "svamp": lambda **k: compare(PAIR, data / "svamp.jsonl", tools, limit=50, **k),
        "hotpotqa": lambda **k: compare(
            PAIR,
            data / "hotpotqa.jsonl",
            tools_named(docs=data / "hotpotqa_corpus.jsonl"),
            limit=40,
            match="exact",
            system_prompt=BRIEFLY,
            **k,
        ),
        "banking77": lambda **k: evaluate_triage(data / "banking77.jsonl", limit=300, **k),
        "clinc150": lambda **k: evaluate_triage(data / "clinc150.jsonl", limit=140, **k),
        "triage": lambda **k: evaluate_triage(limit=231, **k),
        "self-correction": lambda **k: evaluate_self_correction(**k),
        "patterns": lambda **k: compare(PAIR + OTHERS, word_problems(10), tools, **k),
        "smolagents": lambda **_: smolagents(given.peers) if given.peers else "needs --peers",
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the suites to run; by default all")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public rows")
    parser.add_argument("--out", type=Path, default=Settings().home / "evals" / "benchmarks")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has peers.txt installed")
    given = parser.parse_args()
    known = suites(given)
    if unknown := set(given.names) - known.keys():
        parser.error(f"{unknown.pop()} is not one of {', '.join(known)}")
    for name in given.names or known:
        print(f"\n# {name}\n\n{known[name](model='local', out=given.out / name)}", flush=True)


if __name__ == "__main__":
    main()
