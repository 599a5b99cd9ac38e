"""The arguments of `mark` and `gradebook`."""

from argparse import Namespace
from pathlib import Path

from agentkit.cli import options
from agentkit.cli.arguments.commands import Commands, add_command
from agentkit.cli.options import whole_number
from agentkit.host.language import gettext


def add_mark(commands: Commands) -> None:
    command = add_command(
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
        help=gettext(
            "the totals of all lessons (default: the one that the sheet was last marked into, "
            "or gradebook.csv beside the sheet or in the folder above)"
        ),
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


def add_gradebook(commands: Commands) -> None:
    command = add_command(
        commands,
        "gradebook",
        gettext("Mark written answers, and update all marks from what you typed into the sheets."),
    )
    command.set_defaults(command=_gradebook)
    command.add_argument(
        "file",
        type=Path,
        nargs="?",
        metavar="FILE",
        help=gettext("the gradebook (default: the one that marks.csv belongs to)"),
    )
    command.add_argument(
        "--no-page",
        action="store_true",
        help=gettext("only update the files, and do not serve the written answers"),
    )
    options.add_port(command, gettext("the port of the page (default: any free port)"))
    options.add_no_browser(command)


# These are imported only when needed, so that every other command starts sooner.
def _mark(arguments: Namespace) -> int:
    from agentkit.cli.marking import mark

    return mark(arguments)


def _gradebook(arguments: Namespace) -> int:
    from agentkit.cli.gradebook import gradebook

    return gradebook(arguments)
