"""`agentkit eval`: measure a built-in suite or your own questions, and print a table."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agentkit.cli.running import ANSWERED, FAILED, INTERRUPTED, load_pattern
from agentkit.cli.tool_options import chosen_tools, split_names
from agentkit.cli.usage import UsageError, as_usage_error, print_result, tell
from agentkit.core import ModelError, Phrase
from agentkit.settings import Settings
from agentkit.toolsets import DEFAULT_TOOLS

if TYPE_CHECKING:
    from agentkit.evals import Report

STUDIES = ("triage", "self-correction", "injection")  # these choose their own patterns and tools
SUITES = (*STUDIES, "word-problems")
COMPARISON_OPTIONS = ("patterns", "tools", "docs", "match", "max_steps", "system_prompt")


def evaluate(arguments: Namespace) -> int:
    suite = arguments.suite.replace("_", "-")
    _check_options(suite, arguments)
    folder = arguments.out or Settings().home / "evals" / Path(suite).stem
    try:
        with as_usage_error():
            report = _run_suite(suite, arguments, folder)
    except (ModelError, KeyboardInterrupt) as error:
        tell(error if isinstance(error, ModelError) else INTERRUPTED)
        tell(Phrase("The finished runs are saved. Run the same command to continue from here."))
        return FAILED
    print_result(str(report))
    print_result(
        Phrase(
            "Open the report for the plot and the trace of each failure: {file}",
            file=folder / "report.html",
        )
    )
    has_failed = any(outcome.run.status == "failed" for outcome in report.outcomes)
    return FAILED if has_failed else ANSWERED


def _check_options(suite: str, arguments: Namespace) -> None:
    if suite not in SUITES and not Path(arguments.suite).exists():
        raise UsageError(
            Phrase(
                "{name} is neither a file nor one of the suites: {suites}.",
                name=arguments.suite,
                suites=", ".join(SUITES),
            )
        )
    if arguments.cases and suite != "triage":
        raise UsageError(
            Phrase("--cases is only for triage. For your own questions, write: agentkit eval FILE")
        )
    for name in COMPARISON_OPTIONS:
        if suite in STUDIES and getattr(arguments, name):
            raise UsageError(
                Phrase(
                    "--{option} cannot be used with {suite}.",
                    option=name.replace("_", "-"),
                    suite=suite,
                )
            )


def _run_suite(suite: str, arguments: Namespace, folder: Path) -> "Report":
    from agentkit import evals

    options: dict[str, Any] = {
        "model": arguments.model,
        "limit": arguments.limit,
        "skip": arguments.skip,
        "fresh": arguments.fresh,
        "out": folder,
    }
    if suite == "triage" and arguments.cases:
        return evals.evaluate_triage(arguments.cases, **options)
    if suite == "triage":
        return evals.evaluate_triage(**options)
    if suite == "self-correction":
        return evals.evaluate_self_correction(**options)
    if suite == "injection":
        return evals.evaluate_injection(**options)

    for name in ("match", "max_steps", "system_prompt"):
        if value := getattr(arguments, name):
            options[name] = value
    patterns = [load_pattern(name) for name in split_names(arguments.patterns or "no-tools,react")]
    tools = chosen_tools(arguments, DEFAULT_TOOLS)
    cases = evals.word_problems() if suite == "word-problems" else arguments.suite
    return evals.compare(patterns, cases, tools=tools, **options)
