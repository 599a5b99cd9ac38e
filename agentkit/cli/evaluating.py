"""`agentkit eval`: measure a built-in suite, your own questions or a log, and print a report."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agentkit.cli.running import ANSWERED, FAILED, INTERRUPTED, load_pattern
from agentkit.cli.tool_options import chosen_tools, split_names
from agentkit.cli.usage import UsageError, as_usage_error, print_result, tell
from agentkit.core import Model, ModelError, Phrase
from agentkit.host.own_code import load_function
from agentkit.models import MODEL_CHOICES, Remote, choose_model
from agentkit.settings import Settings
from agentkit.toolsets import DEFAULT_TOOLS

if TYPE_CHECKING:
    from agentkit.evals import Report

STUDIES = ("triage", "self-correction", "injection")  # these choose their own patterns and tools
SUITES = (*STUDIES, "word-problems", "support")
LOGS = "--logs"
CONTINUE = Phrase("The finished runs are saved. Run the same command to continue from here.")
CONTINUE_WITHOUT_FRESH = Phrase(
    "The finished runs are saved. To continue from here, run the command again without --fresh."
)

# The options that only some suites take. Any other suite refuses them, and does not ignore them.
TRIALS = ("trials", "temperature")
SCORING = ("score", "judge", "judge_model", "labels")
RUNS = ("patterns", "max_steps", "system_prompt", "budget", "prices")
USER = ("simulated_user", "user_model", "max_turns")
TOOLS = ("tools", "docs", "plugins", "mcp", "skills", "approve")
ALL_OPTIONS = (*TRIALS, *SCORING, *RUNS, *USER, *TOOLS, "match")
OPTIONS_OF = {
    **dict.fromkeys(STUDIES, TRIALS),
    "support": (*TRIALS, *SCORING, *RUNS, *USER),
    LOGS: SCORING,
}
PASSED_ON = (*TRIALS, "labels", "match", "max_steps", "system_prompt", "budget", "prices")


def evaluate(arguments: Namespace) -> int:
    from agentkit.evals.outcome import has_error

    if (arguments.suite is None) == (arguments.logs is None):
        raise UsageError(
            Phrase(
                "Give one of these: a file of questions, --logs FILE, or a suite ({suites}).",
                suites=", ".join(SUITES),
            )
        )
    suite = LOGS if arguments.logs else arguments.suite.replace("_", "-")
    _check_options(suite, arguments)
    folder = arguments.out or Settings().home / "evals" / Path(arguments.logs or suite).stem
    try:
        with as_usage_error():
            report = _run_suite(suite, arguments, folder)
    except (ModelError, KeyboardInterrupt) as error:
        tell(error if isinstance(error, ModelError) else INTERRUPTED)
        tell(CONTINUE_WITHOUT_FRESH if arguments.fresh else CONTINUE)
        return FAILED
    print_result(str(report))
    _say_what_to_open(report, arguments, folder)
    has_failed = suite != LOGS and any(has_error(outcome.run) for outcome in report.outcomes)
    lacks_a_verdict = any(outcome.right is None for outcome in report.outcomes)
    return FAILED if has_failed or lacks_a_verdict else ANSWERED


def _say_what_to_open(report: "Report", arguments: Namespace, folder: Path) -> None:
    print_result(
        Phrase("The report, with its plot and traces: {file}", file=folder / "report.html")
    )
    print_result(
        Phrase('To step through the runs: agentkit open "{path}"', path=arguments.logs or folder)
    )
    if not report.agreement and any(outcome.judge_run for outcome in report.outcomes):
        print_result(
            Phrase(
                "Nothing shows yet how good the judge is. In {file}, write 1 or 0 in the column "
                "label for some runs, and run the same command again.",
                file=folder / "results.csv",
            )
        )


def _check_options(suite: str, arguments: Namespace) -> None:
    if suite not in (*SUITES, LOGS) and not Path(arguments.suite).exists():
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
    for name in ALL_OPTIONS:
        is_given = getattr(arguments, name) not in (None, [])
        if is_given and name not in OPTIONS_OF.get(suite, ALL_OPTIONS):
            raise UsageError(
                Phrase(
                    "--{option} cannot be used with {suite}.",
                    option=name.replace("_", "-"),
                    suite=suite,
                )
            )
    if [arguments.match, arguments.score, arguments.judge].count(None) < 2:
        raise UsageError(Phrase("Give only one of --match, --score and --judge."))
    if arguments.judge_model and arguments.judge is None:
        raise UsageError(Phrase("--judge-model needs --judge, with the criteria."))


def _run_suite(suite: str, arguments: Namespace, folder: Path) -> "Report":
    from agentkit import evals

    options = _options(arguments)
    options["out"] = folder
    if suite == LOGS:
        return evals.evaluate_logs(arguments.logs, **options)
    if suite == "triage" and arguments.cases:
        return evals.evaluate_triage(arguments.cases, **options)
    if suite == "triage":
        return evals.evaluate_triage(**options)
    if suite == "self-correction":
        return evals.evaluate_self_correction(**options)
    if suite == "injection":
        return evals.evaluate_injection(**options)
    if suite == "support":
        return evals.evaluate_support(**options)

    options.setdefault("patterns", ["no-tools", "react"])
    cases = evals.word_problems() if suite == "word-problems" else arguments.suite
    return evals.compare(cases=cases, tools=chosen_tools(arguments, DEFAULT_TOOLS), **options)


def _options(arguments: Namespace) -> dict[str, Any]:
    """Turn the options that were given into the keyword arguments of an evaluation."""
    from agentkit.evals import Judge, SimulatedUser
    from agentkit.evals.simulated_user import MAX_TURNS

    names = ("model", "limit", "skip", "fresh", *PASSED_ON)
    options = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if arguments.patterns:
        options["patterns"] = [load_pattern(name) for name in split_names(arguments.patterns)]
    if arguments.approve:
        options["approve"] = split_names(arguments.approve)
    if arguments.score:
        options["score"] = load_function(arguments.score)
    if arguments.judge is not None:
        options["score"] = Judge(arguments.judge, _second_model(arguments.judge_model))
    if any(getattr(arguments, name) for name in USER):
        users_model = _second_model(arguments.user_model)
        options["user"] = SimulatedUser(users_model, arguments.max_turns or MAX_TURNS)
    return options


def _second_model(choice: str | None) -> Model | None:
    """Return the model for a choice such as "local", or "remote:NAME" for one of the endpoint's."""
    if choice is None:
        return None
    kind, _, name = choice.partition(":")
    if kind not in MODEL_CHOICES or (name and kind != "remote"):
        raise UsageError(
            Phrase(
                "{value} is not one of {choices}.",
                value=repr(choice),
                choices=", ".join([*MODEL_CHOICES, "remote:NAME"]),
            )
        )
    model = choose_model(kind, Settings())
    return Remote(model=name) if name and isinstance(model, Remote) else model
