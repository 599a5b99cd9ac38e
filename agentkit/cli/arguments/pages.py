"""The arguments of the commands that serve a page or a service, and of `doctor`."""

from argparse import REMAINDER
from pathlib import Path

from agentkit.cli import (
    app,
    doctor,
    opening,
    options,
    serving,
    watching,
)
from agentkit.cli.arguments.commands import Commands, add_command
from agentkit.cli.options import whole_number
from agentkit.host.language import gettext


def add_app(commands: Commands) -> None:
    command = add_command(commands, "app", gettext("Open the page in a browser."))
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


def add_watch(commands: Commands) -> None:
    command = add_command(
        commands,
        "watch",
        gettext("Step through any program that uses an OpenAI or Anthropic client, on the page."),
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


def add_open(commands: Commands) -> None:
    command = add_command(
        commands,
        "open",
        gettext("Show saved runs, or logs of OpenAI or Anthropic messages, on the page."),
    )
    command.set_defaults(command=opening.open_file)
    command.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help=gettext("a JSON or JSON Lines file with one run or many, or a folder of such files"),
    )
    command.add_argument(
        "--json", action="store_true", help=gettext("print each event as one line of JSON")
    )
    options.add_port(command, gettext("the page's port (default: 7860, or the next that is free)"))
    options.add_no_browser(command)


def add_serve(commands: Commands) -> None:
    command = add_command(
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


def add_doctor(commands: Commands) -> None:
    command = add_command(
        commands,
        "doctor",
        gettext("Check the model, the search, the graphs and a class's join address."),
    )
    command.set_defaults(command=doctor.doctor)
    options.add_port(command, gettext("the port at which a class joins (default: 7860)"), 7860)
