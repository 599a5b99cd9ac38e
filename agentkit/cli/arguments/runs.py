"""The arguments of the commands that run patterns at the terminal, and of `memory`."""

from argparse import ArgumentParser
from pathlib import Path

from agentkit.cli import (
    evaluating,
    flows,
    memory,
    options,
    running,
)
from agentkit.cli.arguments.commands import Commands, add_command
from agentkit.cli.options import whole_number
from agentkit.cli.tool_options import DEFAULT_USER
from agentkit.host.language import gettext
from agentkit.patterns import PATTERNS


def add_run(commands: Commands) -> None:
    command = add_command(
        commands, "run", gettext("Run a pattern on a task, and print each event.")
    )
    command.set_defaults(command=running.run)
    names = ", ".join(name.replace("_", "-") for name in PATTERNS)
    command.add_argument(
        "pattern", help=gettext("one of {names}; or your own, as FILE.py:NAME", names=names)
    )
    command.add_argument("task", help=gettext("the question or task for the agent"))
    options.add_pattern_options(command)
    options.add_run_options(command)


def add_resume(commands: Commands) -> None:
    command = add_command(
        commands, "resume", gettext("Show a saved run, and continue it if it is not over.")
    )
    command.set_defaults(command=running.resume)
    command.add_argument("file", type=Path, help=gettext("the file of a saved run"))
    command.add_argument(
        "--pattern", metavar="FILE.py:NAME", help=gettext("your own pattern, if the run used one")
    )
    options.add_run_options(command)


def add_flow(commands: Commands) -> None:
    command = add_command(commands, "flow", gettext("Run a flow, and print each event."))
    command.set_defaults(command=flows.flow)
    command.add_argument(
        "file",
        help=gettext("a JSON or YAML file, FILE.py:NAME, or one of react, router, look_up, taller"),
    )
    command.add_argument(
        "--input",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help=gettext("set an input of the flow"),
    )
    command.add_argument(
        "--check",
        action="store_true",
        help=gettext("check the flow and show it, but do not run it"),
    )
    command.add_argument(
        "--grpc",
        action="store_true",
        help=gettext("serve the flow, or a folder of flows, over gRPC"),
    )
    options.add_address(command, 50051)
    options.add_run_options(command)


def add_memory(commands: Commands) -> None:
    command = add_command(
        commands, "memory", gettext("Show or delete what the tool remember has stored for a user.")
    )
    command.set_defaults(command=memory.memory)
    command.add_argument(
        "user",
        nargs="?",
        default=DEFAULT_USER,
        help=gettext("the user's name (default: {name})", name=DEFAULT_USER),
    )
    command.add_argument("--forget", metavar="ID", help=gettext("delete one fact"))
    command.add_argument(
        "--forget-all", action="store_true", help=gettext("delete all of this user's facts")
    )


def add_eval(commands: Commands) -> None:
    command = add_command(
        commands,
        "eval",
        gettext("Compare patterns on a suite or on your own questions, or score a log of runs."),
    )
    command.set_defaults(command=evaluating.evaluate)
    command.add_argument(
        "suite",
        nargs="?",
        help=gettext(
            "one of {suites}; or a CSV, .xlsx or JSON Lines file of questions and answers",
            suites=", ".join(evaluating.SUITES),
        ),
    )
    command.add_argument(
        "--logs",
        type=Path,
        metavar="FILE",
        help=gettext("in place of a suite: score these logged runs, by their task ids and rewards"),
    )
    command.add_argument(
        "--patterns",
        metavar="A,B",
        help=gettext("the patterns to compare, as names or FILE.py:NAME (default: no-tools,react)"),
    )
    _add_trials(command)
    _add_scoring(command)
    _add_simulated_user(command)
    command.add_argument(
        "--approve",
        metavar="A,B",
        help=gettext("let these tools run without asking, even though they need approval"),
    )
    command.add_argument(
        "--cases",
        type=Path,
        metavar="FILE",
        help=gettext("for triage: a file of your own messages and intents"),
    )
    command.add_argument(
        "--limit", type=whole_number(1, 10**6), metavar="N", help=gettext("run only N cases")
    )
    command.add_argument(
        "--skip",
        type=whole_number(0, 10**6),
        default=0,
        metavar="N",
        help=gettext("leave out the first N cases"),
    )
    command.add_argument(
        "--out", type=Path, metavar="FOLDER", help=gettext("the folder for the runs and the report")
    )
    command.add_argument(
        "--fresh",
        action="store_true",
        help=gettext("run every case again, even if its run is saved"),
    )
    options.add_pattern_options(command)
    options.add_model(command)
    options.add_tools(command)
    options.add_budget(command)


def _add_trials(command: ArgumentParser) -> None:
    command.add_argument(
        "--trials",
        type=whole_number(1, 1000),
        metavar="N",
        help=gettext("run each case N times, and report pass@k and pass^k"),
    )
    command.add_argument(
        "--temperature",
        type=float,
        metavar="T",
        help=gettext("the temperature to sample at (default for several trials: 0.7)"),
    )


def _add_scoring(command: ArgumentParser) -> None:
    command.add_argument(
        "--match",
        choices=("contains", "exact"),
        help=gettext("whether a reply may contain the right answer, or must be exactly that"),
    )
    command.add_argument(
        "--score",
        metavar="FILE.py:NAME",
        help=gettext("a function of (run) or (run, case) that says whether a run is right"),
    )
    command.add_argument(
        "--judge",
        metavar="CRITERIA",
        help=gettext("let a model judge whether each run meets these criteria"),
    )
    command.add_argument(
        "--judge-model",
        metavar="MODEL",
        help=gettext("who judges: a choice of --model, or remote:NAME (default: the same model)"),
    )
    command.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help=gettext("a copy of results.csv whose column label says which runs are really right"),
    )


def _add_simulated_user(command: ArgumentParser) -> None:
    command.add_argument(
        "--simulated-user",
        action="store_true",
        default=None,
        help=gettext("treat each question as the hidden goal of a user, whom a model plays"),
    )
    command.add_argument(
        "--user-model",
        metavar="MODEL",
        help=gettext("who plays the user, written as for --judge-model"),
    )
    command.add_argument(
        "--max-turns",
        type=whole_number(1, 1000),
        metavar="N",
        help=gettext("the most times that the agent answers the simulated user (default: 6)"),
    )
