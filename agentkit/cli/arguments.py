"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from agentkit.cli import doctor, launching, running
from agentkit.models import MODEL_CHOICES
from agentkit.patterns import PATTERNS


def parser() -> ArgumentParser:
    main = ArgumentParser(
        "agentkit", description="Learn how LLM agents work by stepping through them."
    )
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: Callable[..., int]) -> ArgumentParser:
        added = commands.add_parser(name, help=function.__doc__, description=function.__doc__)
        added.set_defaults(command=function)
        return added

    app = command("app", launching.app)
    app.add_argument(
        "--port", type=_whole_number(1, 65535), help="by default 7860, or the next free one"
    )
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_docs(app)

    lab = command("lab", launching.lab)
    lab.add_argument("folder", nargs="?", type=Path, default=Path("agentkit-course"))
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    lab.add_argument("--port", type=_whole_number(1, 65535))
    lab.add_argument("--no-browser", action="store_true", help="do not open a browser")

    names = ", ".join(name.replace("_", "-") for name in PATTERNS)
    run = command("run", running.run)
    run.add_argument("pattern", help=f"{names}, or FILE.py:NAME")
    run.add_argument("task")
    run.add_argument("--max-steps", type=_whole_number(1, 10_000), metavar="N")
    run.add_argument("--system-prompt", metavar="TEXT", help="added to the pattern's own")
    _add_run_options(run)

    resume = command("resume", running.resume)
    resume.add_argument("file", type=Path)
    resume.add_argument("--pattern", metavar="FILE.py:NAME", help="if the run used your own")
    _add_run_options(resume)

    command("doctor", doctor.doctor)
    return main


def _add_run_options(command: ArgumentParser) -> None:
    command.add_argument("--model", choices=MODEL_CHOICES, help="local agrees to the download")
    command.add_argument("--tools", metavar="A,B", help="built-in names, or FILE.py:NAME")
    _add_docs(command)
    command.add_argument("--step", action="store_true", help="wait for Enter after each event")
    command.add_argument("--json", action="store_true", help="print one event a line, as JSON")
    command.add_argument("--save", type=Path, metavar="FILE", help="keep the run in this file")


def _add_docs(command: ArgumentParser) -> None:
    about = "search these documents: a folder of text and Markdown, or a JSON Lines file"
    command.add_argument("--docs", type=Path, metavar="PATH", help=about)


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return convert
