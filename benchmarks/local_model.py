"""The local model on each task set. It takes hours, and goes on where it stopped."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from against_smolagents import against_smolagents
from bfcl import evaluate_bfcl
from mixed import evaluate_mixed
from mixed_questions import UNSEEN

from agentkit.evals import compare, evaluate_self_correction, evaluate_triage, word_problems
from agentkit.settings import Settings
from agentkit.toolsets import lesson_tools, tools_named

PAIR = ["no_tools", "react"]
OTHERS = ["function_calling", "reflection", "plan_execute_replan", "plan_execute"]
BRIEFLY = "Give the answer alone, in as few words as possible."
# These are run when none is named.
USUAL = [
    "mixed-react", "mixed-function-calling", "mixed-unseen", "bfcl", "word-problems", "mgsm-zh",
    "banking77", "self-correction", "smolagents",
]  # fmt: skip


def suites(given: Namespace) -> dict[str, Callable[..., Any]]:
    """No prompt was tuned on these rows."""
    data, tools = given.data, lesson_tools()
    return {
        "mixed-react": lambda **k: evaluate_mixed(["react"], **k),
        "mixed-function-calling": lambda **k: evaluate_mixed(["function_calling"], **k),
        "mixed-unseen": lambda **k: evaluate_mixed(["react", "function_calling"], UNSEEN, **k),
        "bfcl": lambda **k: evaluate_bfcl(data / "bfcl.jsonl", 60, **k),
        # The first three are in lesson 16.
        "word-problems": lambda **k: compare(["react"], word_problems(33)[3:], tools, **k),
        "mgsm-zh": lambda **k: compare(["react"], data / "mgsm_zh.jsonl", tools, limit=20, **k),
        "banking77": lambda **k: evaluate_triage(data / "banking77.jsonl", limit=60, **k),
        # The first ten include those of lesson 14.
        "self-correction": lambda **k: evaluate_self_correction(skip=10, limit=30, **k),
        "smolagents": lambda **k: (
            against_smolagents(given.peers, **k) if given.peers else "needs --peers"
        ),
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
        "clinc150": lambda **k: evaluate_triage(data / "clinc150.jsonl", limit=140, **k),
        "triage": lambda **k: evaluate_triage(limit=231, **k),
        "patterns": lambda **k: compare(PAIR + OTHERS, word_problems(10), tools, **k),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the suites to run; by default those with targets")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public rows")
    parser.add_argument("--out", type=Path, default=Settings().home / "evals" / "benchmarks")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has peers.txt installed")
    given = parser.parse_args()
    known = suites(given)
    if unknown := set(given.names) - known.keys():
        parser.error(f"{unknown.pop()} is not one of {', '.join(known)}")
    for name in given.names or USUAL:
        print(f"\n# {name}\n\n{known[name](model='local', out=given.out / name)}", flush=True)


if __name__ == "__main__":
    main()
