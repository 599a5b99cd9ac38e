"""`agentkit eval`: a suite, or your own questions, with a table at the end."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from agentkit.cli.running import ANSWERED, FAILED, load_pattern
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.core import ModelError
from agentkit.settings import Settings
from agentkit.toolsets import DEFAULT_TOOLS
from agentkit.views.terminal import printable

SUITES = ("triage", "self-correction", "injection", "word-problems")
COMPARISON_OPTIONS = ("patterns", "tools", "docs", "match", "max_steps", "system_prompt")


def evaluate(arguments: Namespace) -> int:
    """Measure triage, self-correction, defences against injection, or patterns side by side."""
    suite = arguments.suite.replace("_", "-")
    if suite not in SUITES and not Path(arguments.suite).exists():
        raise UsageError(f"{arguments.suite} is no file, and none of {', '.join(SUITES)}.")
    out = arguments.out or Settings().home / "evals" / Path(suite).stem
    try:
        with as_usage_error():
            report = _run(suite, arguments, out)
    except (ModelError, KeyboardInterrupt) as error:
        cause = printable(str(error)) if isinstance(error, ModelError) else "Interrupted by Ctrl-C."
        print(
            f"{cause}\nFinished runs are kept. The same command goes on from here.", file=sys.stderr
        )
        return FAILED
    print(f"{report}\nThe plot, and each failure's trace: {out / 'report.html'}")
    return FAILED if any(each.run.status == "failed" for each in report.outcomes) else ANSWERED


def _run(suite: str, arguments: Namespace, out: Path) -> Any:
    from agentkit import evals

    common = {name: getattr(arguments, name) for name in ("model", "limit", "skip", "fresh")}
    common["out"] = out
    given = {name: value for name in COMPARISON_OPTIONS if (value := getattr(arguments, name))}
    if arguments.cases and suite != "triage":
        raise UsageError("--cases is for triage. For questions, write: agentkit eval FILE")
    if suite in ("triage", "self-correction", "injection") and given:
        raise UsageError(f"--{next(iter(given)).replace('_', '-')} is not for {suite}.")
    if suite == "triage":
        return evals.evaluate_triage(*filter(None, [arguments.cases]), **common)
    if suite == "self-correction":
        return evals.evaluate_self_correction(**common)
    if suite == "injection":
        return evals.evaluate_injection(**common)

    names = given.pop("patterns", "no-tools,react").replace("，", ",").split(",")
    patterns = [load_pattern(name.strip()) for name in names if name.strip()]
    given["tools"] = chosen_tools(arguments, DEFAULT_TOOLS)
    given.pop("docs", None)
    cases = evals.word_problems() if suite == "word-problems" else arguments.suite
    return evals.compare(patterns, cases, **given, **common)
