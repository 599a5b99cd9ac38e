"""Explain the things that an ordinary notebook can do, and one in a browser cannot."""

import builtins
import getpass
from importlib import import_module
from typing import Any, NoReturn

from agentkit.core import Phrase
from agentkit.host.browser import NotInBrowser
from agentkit.host.language import translate

NO_INSTALLING = Phrase(
    "Nothing was installed, because this site cannot install packages. "
    "agentkit and numpy are here already."
)


def explain_commands(shell: Any) -> None:
    """Many notebooks begin with `pip install`, so that prints a note and the cell goes on."""

    async def install(*arguments: object, **options: object) -> None:
        print(translate(NO_INSTALLING))

    def run_command(command: str, *arguments: object, **options: object) -> None:
        if "pip install" not in command.replace("pip3", "pip"):
            raise NotInBrowser(Phrase("A browser cannot run a command that begins with `!`."))
        print(translate(NO_INSTALLING))

    vars(import_module("piplite"))["install"] = install  # which `%pip install` calls
    shell.system = shell.getoutput = run_command


def explain_input() -> None:
    """Call this before each cell, because the kernel sets both functions anew."""
    builtins.input = getpass.getpass = _refuse_input


def _refuse_input(*arguments: object, **options: object) -> NoReturn:
    raise NotInBrowser(Phrase("In a browser, a cell cannot wait for typed input."))
