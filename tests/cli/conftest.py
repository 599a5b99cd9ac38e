import os
import sys

import pytest

from agentkit.cli import main


@pytest.fixture
def command(capsys):
    """Run the command in this process, which is much quicker than starting another."""

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as ending:  # argparse ends like this after --help or a mistake
            status = ending.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def typing(monkeypatch):
    """Simulate a person who types these lines at a terminal."""

    def type_lines(*lines):
        read, write = os.pipe()
        os.write(write, "".join(f"{line}\n" for line in lines).encode())
        os.close(write)
        keyboard = os.fdopen(read, encoding="utf-8")
        keyboard.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", keyboard)

    return type_lines
