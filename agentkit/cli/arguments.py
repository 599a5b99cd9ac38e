"""The parser of the command line: every command, with the arguments that are its own."""

from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from agentkit.cli import (
    app,
    doctor,
    evaluating,
    flows,
    lab,
    memory,
    options,
    running,
    serving,
    watching,
)
from agentkit.cli.options import whole_number
from agentkit.cli.tool_options import DEFAULT_USER
from agentkit.cli.wrapping import WrappingFormatter
from agentkit.host.language import gettext
from agentkit.models.recorded import FILE_NAME
from agentkit.patterns import PATTERNS


def parser() -> ArgumentParser:
    """Build the parser, with its help in the current language."""
    main = ArgumentParser(
        "agentkit",
        description=gettext("Learn how LLM agents work by stepping through them."),
        formatter_class=WrappingFormatter,
    )
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def add_command(
        name: str, function: Callable[[Namespace], int], summary: str
    ) -> ArgumentParser:
        command = commands.add_parser(
            name, help=summary, description=summary, formatter_class=WrappingFormatter
        )
        command.set_defaults(command=function)
        return command

    _add_app_arguments(add_command("app", app.app, gettext("Open the page in a browser.")))
    _add_lab_arguments(
        add_command(
            "lab", lab.lab, gettext("Copy the course to a folder, and open it in JupyterLab.")
        )
    )
    _add_run_arguments(
        add_command("run", running.run, gettext("Run a pattern on a task, and print each event."))
    )
    _add_resume_arguments(
        add_command(
            "resume",
            running.resume,
            gettext("Show a saved run, and continue it if it is not over."),
        )
    )
    _add_flow_arguments(
        add_command("flow", flows.flow, gettext("Run a flow, and print each event."))
    )
    _add_watch_arguments(
        add_command(
            "watch",
            watching.watch,
            gettext("Step through any program that uses an OpenAI client, on the page."),
        )
    )
    _add_serve_arguments(
        add_command(
            "serve",
            serving.serve,
            gettext("Serve sessions over REST, with their events as a stream."),
        )
    )
    _add_record_arguments(
        add_command(
            "record",
            _record,
            gettext('Run scripts or notebooks, and record what they ask of the model "recorded".'),
        )
    )
    _add_mark_arguments(
        add_command(
            "mark",
            _mark,
            gettext(
                "Mark handed-in notebooks. This runs their code on your computer, with no sandbox."
            ),
        )
    )
    _add_memory_arguments(
        add_command(
            "memory",
            memory.memory,
            gettext("Show or delete what the tool remember has stored for a user."),
        )
    )
    _add_eval_arguments(
        add_command(
            "eval",
            evaluating.evaluate,
            gettext("Compare patterns, or measure triage, self-correction or injection defences."),
        )
    )
    _add_doctor_arguments(
        add_command(
            "doctor",
            doctor.doctor,
            gettext("Check the model, the search, the graphs and a class's join address."),
        )
    )
    for each_parser in (main, *commands.choices.values()):
        options.add_language(each_parser)
    return main


# These two commands import the whole course, which would slow the start of every other.
def _record(arguments: Namespace) -> int:
    from agentkit.cli.recording.command import record

    return record(arguments)


def _mark(arguments: Namespace) -> int:
    from agentkit.cli.marking import mark

    return mark(arguments)


def _add_app_arguments(command: ArgumentParser) -> None:
    options.add_port(command, gettext("the page's port (default: 7860, or the next that is free)"))
    options.add_no_browser(command)
    command.add_argument(
        "--pattern",
        action="append",
        default=[],
        metavar="FILE.py:NAME",
        help=gettext(
            "put your own pattern, or a flow's file, on the page; you may repeat this option"
        ),
    )
    command.add_argument(
        "--task", default="", help=gettext("the task that the first --pattern starts with")
    )
    options.add_tools(command)
    options.add_recordings(command)
    command.add_argument(
        "--class",
        dest="classroom",
        action="store_true",
        help=gettext("let students join from other computers, with a code"),
    )
    command.add_argument(
        "--cap",
        type=whole_number(0, 100_000),
        metavar="N",
        help=gettext("with --class: the most live model calls for each student (default: 40)"),
    )
    command.add_argument(
        "--new-class",
        action="store_true",
        help=gettext("with --class: do not continue a class from the last three hours"),
    )


def _add_lab_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("agentkit-course"),
        help=gettext("where to copy the course (default: agentkit-course)"),
    )
    command.add_argument(
        "--copy-only", action="store_true", help=gettext("do not start JupyterLab")
    )
    options.add_port(command, gettext("JupyterLab's port"))
    options.add_no_browser(command)


def _add_run_arguments(command: ArgumentParser) -> None:
    names = ", ".join(name.replace("_", "-") for name in PATTERNS)
    command.add_argument(
        "pattern", help=gettext("one of {names}; or your own, as FILE.py:NAME", names=names)
    )
    command.add_argument("task", help=gettext("the question or task for the agent"))
    options.add_pattern_options(command)
    options.add_run_options(command)


def _add_resume_arguments(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, help=gettext("the file of a saved run"))
    command.add_argument(
        "--pattern", metavar="FILE.py:NAME", help=gettext("your own pattern, if the run used one")
    )
    options.add_run_options(command)


def _add_flow_arguments(command: ArgumentParser) -> None:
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


def _add_watch_arguments(command: ArgumentParser) -> None:
    options.add_model(command)
    command.add_argument(
        "--replay",
        type=Path,
        metavar="FILE",
        help=gettext("take every reply from this saved run, or fail; no page is opened"),
    )
    options.add_port(command, gettext("the page's port (default: 7860, or the next that is free)"))
    options.add_no_browser(command)
    command.add_argument(
        "--class",
        dest="classroom",
        action="store_true",
        help=gettext("let students join from other computers, with a code"),
    )
    options.add_outputs(command)
    command.add_argument(
        "program",
        nargs=REMAINDER,
        metavar="-- COMMAND",
        help=gettext("the program to watch, as in: -- python my_agent.py"),
    )


def _add_serve_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help=gettext("let callers add HTTP tools on this host; you may repeat this option"),
    )
    options.add_address(command, 8000)
    options.add_model(command)
    options.add_tools(command)


def _add_record_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help=gettext("scripts or notebooks (default: agentkit's own examples and course)"),
    )
    command.add_argument(
        "--to",
        type=Path,
        default=Path(FILE_NAME),
        metavar="FILE",
        help=gettext(
            "the recordings file (default: ./recordings.json); "
            "a request that it already holds is not asked again"
        ),
    )
    command.add_argument(
        "--model",
        choices=("local", "remote"),
        help=gettext(
            "the model to record (default: the endpoint, if one is set); "
            "choosing local agrees to the model's download"
        ),
    )


def _add_mark_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help=gettext("a folder or a zip file of handed-in notebooks"),
    )
    command.add_argument(
        "--out",
        type=Path,
        default=Path("marks.csv"),
        metavar="FILE",
        help=gettext("the sheet of marks (default: marks.csv)"),
    )
    command.add_argument(
        "--lesson",
        help=gettext("a lesson's number, or your own notebook (default: the lesson of most files)"),
    )
    command.add_argument(
        "--checks",
        type=Path,
        metavar="FILE",
        help=gettext("your own checks (default: checks.py beside the lesson)"),
    )
    command.add_argument(
        "--seed",
        type=whole_number(1, 10**9),
        metavar="N",
        help=gettext("draw the same test inputs as an earlier marking with this seed"),
    )
    command.add_argument(
        "--seconds",
        type=whole_number(4, 3600),
        default=120,
        metavar="N",
        help=gettext(
            "the time limit for each notebook; a cell gets a quarter of it (default: 120)"
        ),
    )
    command.add_argument(
        "--memory",
        type=whole_number(100, 10**6),
        default=2000,
        metavar="MB",
        help=gettext("the memory limit for each notebook (default: 2000)"),
    )


def _add_memory_arguments(command: ArgumentParser) -> None:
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


def _add_eval_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "suite",
        help=gettext(
            "one of {suites}; or a CSV, .xlsx or JSON Lines file of questions and answers",
            suites=", ".join(evaluating.SUITES),
        ),
    )
    command.add_argument(
        "--patterns",
        metavar="A,B",
        help=gettext("the patterns to compare, as names or FILE.py:NAME (default: no-tools,react)"),
    )
    command.add_argument(
        "--match",
        choices=("contains", "exact"),
        help=gettext("whether a reply may contain the right answer, or must be exactly that"),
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


def _add_doctor_arguments(command: ArgumentParser) -> None:
    options.add_port(command, gettext("the port at which a class joins (default: 7860)"), 7860)
