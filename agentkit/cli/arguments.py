"""The parser of the command line: every command, with the arguments that are its own."""

from argparse import REMAINDER, ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from typing import TypeAlias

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
    site,
    watching,
)
from agentkit.cli.options import whole_number
from agentkit.cli.tool_options import DEFAULT_USER
from agentkit.cli.wrapping import WrappingFormatter
from agentkit.host.language import gettext
from agentkit.models.recorded import FILE_NAME
from agentkit.patterns import PATTERNS

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"  # what add_subparsers returns


def parser() -> ArgumentParser:
    """Build the parser, with its help in the current language."""
    main = ArgumentParser(
        "agentkit",
        description=gettext("Learn how LLM agents work by stepping through them."),
        formatter_class=WrappingFormatter,
    )
    commands = main.add_subparsers(required=True, metavar="COMMAND")
    _add_app(commands)
    _add_lab(commands)
    _add_site(commands)
    _add_run(commands)
    _add_resume(commands)
    _add_flow(commands)
    _add_watch(commands)
    _add_serve(commands)
    _add_record(commands)
    _add_mark(commands)
    _add_gradebook(commands)
    _add_memory(commands)
    _add_eval(commands)
    _add_doctor(commands)
    for each_parser in (main, *commands.choices.values()):
        options.add_language(each_parser)
    return main


def _add_command(commands: Commands, name: str, summary: str) -> ArgumentParser:
    return commands.add_parser(
        name, help=summary, description=summary, formatter_class=WrappingFormatter
    )


def _add_app(commands: Commands) -> None:
    command = _add_command(commands, "app", gettext("Open the page in a browser."))
    command.set_defaults(command=app.app)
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
        "--public",
        action="store_true",
        help=gettext("serve anybody, as a demo that gives away none of your keys or files"),
    )
    command.add_argument(
        "--cap",
        type=whole_number(0, 100_000),
        metavar="N",
        help=gettext("the most live model calls for each student or visitor (default: 40)"),
    )
    command.add_argument(
        "--total-cap",
        type=whole_number(0, 10_000_000),
        metavar="N",
        help=gettext(
            "the most live model calls for everybody together "
            "(default: 2000 with --class, and none with --public)"
        ),
    )
    command.add_argument(
        "--new-class",
        action="store_true",
        help=gettext("with --class: do not continue a class from the last three hours"),
    )
    course = command.add_mutually_exclusive_group()
    course.add_argument(
        "--course",
        type=Path,
        metavar="DIR",
        help=gettext("with --class: serve your own folder of lessons (default: agentkit's course)"),
    )
    course.add_argument(
        "--no-course",
        action="store_true",
        help=gettext("with --class: serve no notebooks, and so download and build nothing"),
    )


def _add_lab(commands: Commands) -> None:
    command = _add_command(
        commands, "lab", gettext("Copy the course to a folder, and open it in JupyterLab.")
    )
    command.set_defaults(command=lab.lab)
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


def _add_site(commands: Commands) -> None:
    command = _add_command(
        commands, "site", gettext("Build the course as a website whose notebooks run in a browser.")
    )
    command.set_defaults(command=site.site)
    command.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help=gettext("where to put the site: a new folder, or one with a site to update"),
    )
    command.add_argument(
        "--course",
        type=Path,
        metavar="DIR",
        help=gettext("your own folder of lessons (default: agentkit's course)"),
    )
    command.add_argument(
        "--solutions", action="store_true", help=gettext("publish the exercises' solutions too")
    )
    command.add_argument(
        "--serve", action="store_true", help=gettext("then show the site on this computer")
    )
    options.add_port(
        command, gettext("the port to listen on (default: {port})", port=site.DEFAULT_PORT)
    )
    options.add_no_browser(command)


def _add_run(commands: Commands) -> None:
    command = _add_command(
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


def _add_resume(commands: Commands) -> None:
    command = _add_command(
        commands, "resume", gettext("Show a saved run, and continue it if it is not over.")
    )
    command.set_defaults(command=running.resume)
    command.add_argument("file", type=Path, help=gettext("the file of a saved run"))
    command.add_argument(
        "--pattern", metavar="FILE.py:NAME", help=gettext("your own pattern, if the run used one")
    )
    options.add_run_options(command)


def _add_flow(commands: Commands) -> None:
    command = _add_command(commands, "flow", gettext("Run a flow, and print each event."))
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


def _add_watch(commands: Commands) -> None:
    command = _add_command(
        commands,
        "watch",
        gettext("Step through any program that uses an OpenAI client, on the page."),
    )
    command.set_defaults(command=watching.watch)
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


def _add_serve(commands: Commands) -> None:
    command = _add_command(
        commands, "serve", gettext("Serve sessions over REST, with their events as a stream.")
    )
    command.set_defaults(command=serving.serve)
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


def _add_record(commands: Commands) -> None:
    command = _add_command(
        commands,
        "record",
        gettext('Run scripts or notebooks, and record what they ask of the model "recorded".'),
    )
    command.set_defaults(command=_record)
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


def _add_mark(commands: Commands) -> None:
    command = _add_command(
        commands,
        "mark",
        gettext("Mark handed-in notebooks in a sandbox, and add the marks to a gradebook."),
    )
    command.set_defaults(command=_mark)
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
        "--gradebook",
        type=Path,
        metavar="FILE",
        help=gettext("the totals of all lessons (default: gradebook.csv beside the sheet)"),
    )
    command.add_argument(
        "--name",
        default="",
        help=gettext("the lesson's column in the gradebook (default: from its file's name)"),
    )
    command.add_argument(
        "--no-sandbox",
        action="store_true",
        help=gettext("run the students' code on this computer, with your rights"),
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
        help=gettext("draw other random inputs than those of the students' own checks"),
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


def _add_gradebook(commands: Commands) -> None:
    command = _add_command(
        commands,
        "gradebook",
        gettext("Mark written answers, and update all marks from what you typed into the sheets."),
    )
    command.set_defaults(command=_gradebook)
    command.add_argument(
        "file",
        type=Path,
        nargs="?",
        default=Path("gradebook.csv"),
        metavar="FILE",
        help=gettext("the gradebook (default: gradebook.csv)"),
    )
    command.add_argument(
        "--no-page",
        action="store_true",
        help=gettext("only update the files, and do not serve the written answers"),
    )
    options.add_port(command, gettext("the port of the page (default: any free port)"))
    options.add_no_browser(command)


def _add_memory(commands: Commands) -> None:
    command = _add_command(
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


def _add_eval(commands: Commands) -> None:
    command = _add_command(
        commands,
        "eval",
        gettext("Compare patterns, or measure triage, self-correction or injection defences."),
    )
    command.set_defaults(command=evaluating.evaluate)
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


def _add_doctor(commands: Commands) -> None:
    command = _add_command(
        commands,
        "doctor",
        gettext("Check the model, the search, the graphs and a class's join address."),
    )
    command.set_defaults(command=doctor.doctor)
    options.add_port(command, gettext("the port at which a class joins (default: 7860)"), 7860)


# These commands are imported only when needed, so that every other command starts sooner.
def _record(arguments: Namespace) -> int:
    from agentkit.cli.recording.command import record

    return record(arguments)


def _mark(arguments: Namespace) -> int:
    from agentkit.cli.marking import mark

    return mark(arguments)


def _gradebook(arguments: Namespace) -> int:
    from agentkit.cli.gradebook import gradebook

    return gradebook(arguments)
