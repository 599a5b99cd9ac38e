"""The commands and their options."""

from argparse import REMAINDER, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from agentkit.cli import (
    doctor,
    evaluating,
    flows,
    launching,
    marking,
    memory,
    running,
    serving,
    watching,
)
from agentkit.cli.recording import command as recording
from agentkit.cli.tool_options import DEFAULT_USER, EMBEDDERS
from agentkit.models import MODEL_CHOICES
from agentkit.models.recorded import FILE_NAME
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
    about = "put your own pattern, or a flow's file, on the page; it may be given several times"
    app.add_argument("--pattern", action="append", default=[], metavar="FILE.py:NAME", help=about)
    app.add_argument("--task", default="", help="the task that the first of those starts with")
    _add_tools(app)
    _add_recordings(app)
    about = "let students join from other computers, with a code"
    app.add_argument("--class", dest="classroom", action="store_true", help=about)
    about = "with --class: live model calls for each student; by default 40"
    app.add_argument("--cap", type=_whole_number(0, 100_000), metavar="N", help=about)
    about = "with --class: do not go on with the class of the last three hours"
    app.add_argument("--new-class", action="store_true", help=about)

    lab = command("lab", launching.lab)
    lab.add_argument("folder", nargs="?", type=Path, default=Path("agentkit-course"))
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    lab.add_argument("--port", type=_whole_number(1, 65535))
    lab.add_argument("--no-browser", action="store_true", help="do not open a browser")

    names = ", ".join(name.replace("_", "-") for name in PATTERNS)
    run = command("run", running.run)
    run.add_argument("pattern", help=f"{names}, or FILE.py:NAME")
    run.add_argument("task")
    _add_pattern_options(run)
    _add_run_options(run)

    resume = command("resume", running.resume)
    resume.add_argument("file", type=Path)
    resume.add_argument("--pattern", metavar="FILE.py:NAME", help="if the run used your own")
    _add_run_options(resume)

    flow = command("flow", flows.flow)
    flow.add_argument("file", help="JSON, YAML, FILE.py:NAME, or react, router, look_up, taller")
    flow.add_argument("--input", nargs="+", action="extend", default=[], metavar="NAME=VALUE")
    flow.add_argument(
        "--check", action="store_true", help="check it and show it, but do not run it"
    )
    flow.add_argument("--grpc", action="store_true", help="serve it, or a folder of flows")
    _add_address(flow, 50051)
    _add_run_options(flow)

    _add_watch_options(command("watch", watching.watch))

    serve = command("serve", serving.serve)
    about = "let callers add HTTP tools on this host; it may be given several times"
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="HOST[:PORT]", help=about
    )
    _add_address(serve, 8000)
    _add_model_and_tools(serve)

    record = command("record", recording.record)
    about = "scripts or notebooks; with none, agentkit's own examples and course"
    record.add_argument("files", nargs="*", type=Path, metavar="FILE", help=about)
    about = "by default ./recordings.json; what it already holds is not asked again"
    record.add_argument("--to", type=Path, default=Path(FILE_NAME), metavar="FILE", help=about)
    about = "by default the endpoint, if one is set; local agrees to the download"
    record.add_argument("--model", choices=("local", "remote"), help=about)

    _add_mark_options(command("mark", marking.mark))

    remembered = command("memory", memory.memory)
    remembered.add_argument(
        "user", nargs="?", default=DEFAULT_USER, help=f"by default {DEFAULT_USER}"
    )
    remembered.add_argument("--forget", metavar="ID", help="delete one fact")
    remembered.add_argument("--forget-all", action="store_true", help="delete all of this user's")

    _add_eval_options(command("eval", evaluating.evaluate))
    about = "the port that a class joins at; by default 7860"
    check = command("doctor", doctor.doctor)
    check.add_argument("--port", type=_whole_number(1, 65535), default=7860, help=about)
    return main


def _add_watch_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--model", choices=MODEL_CHOICES, help="who replies; local agrees to the download")
    _add_recordings(command)
    add("--replay", type=Path, metavar="FILE", help="reply from this saved run, or fail; no page")
    add("--port", type=_whole_number(1, 65535), help="the page's")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--class", dest="classroom", action="store_true", help="let students follow, with a code")
    _add_outputs(command)
    add("words", nargs=REMAINDER, metavar="-- COMMAND", help="such as: -- python my_agent.py")


def _add_mark_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("folder", type=Path, metavar="FOLDER", help="or a zip, of the handed-in notebooks")
    add("--out", type=Path, default=Path("marks.csv"), metavar="FILE", help="by default marks.csv")
    add("--lesson", help="its number, or your own notebook; by default the one that most files are")
    add("--checks", type=Path, metavar="FILE", help="by default checks.py beside the lesson")
    add("--seed", type=_whole_number(1, 10**9), metavar="N", help="draw the same inputs again")
    about = "for each notebook, and a quarter of it for a cell; by default 120"
    add("--seconds", type=_whole_number(4, 3600), default=120, metavar="N", help=about)
    about = "for each notebook; by default 2000"
    add("--memory", type=_whole_number(100, 10**6), default=2000, metavar="MB", help=about)


def _add_eval_options(command: ArgumentParser) -> None:
    add, suites = command.add_argument, ", ".join(evaluating.SUITES)
    add("suite", help=f"{suites}, or a CSV, .xlsx or JSON Lines file of questions and answers")
    add("--patterns", metavar="A,B", help="names or FILE.py:NAME; by default no-tools,react")
    add("--match", choices=("contains", "exact"), help="may the answer stand in a sentence?")
    add("--cases", type=Path, metavar="FILE", help="for triage: your own messages and intents")
    add("--limit", type=_whole_number(1, 10**6), metavar="N", help="run only N cases")
    add(
        "--skip", type=_whole_number(0, 10**6), metavar="N", default=0, help="leave out the first N"
    )
    add("--out", type=Path, metavar="FOLDER", help="for the runs and the report")
    add("--fresh", action="store_true", help="run again what has been run before")
    _add_pattern_options(command)
    _add_model_and_tools(command)


def _add_pattern_options(command: ArgumentParser) -> None:
    command.add_argument("--max-steps", type=_whole_number(1, 10_000), metavar="N")
    command.add_argument("--system-prompt", metavar="TEXT", help="added to the pattern's own")


def _add_model_and_tools(command: ArgumentParser) -> None:
    command.add_argument("--model", choices=MODEL_CHOICES, help="local agrees to the download")
    _add_recordings(command)
    _add_tools(command)


def _add_recordings(command: ArgumentParser) -> None:
    about = "play the replies in this file, which `agentkit record` made"
    command.add_argument("--recordings", type=Path, metavar="FILE", help=about)


def _add_tools(command: ArgumentParser) -> None:
    command.add_argument("--tools", metavar="A,B", help="names, plugin.tool, or FILE.py:NAME")
    command.add_argument("--plugins", type=Path, metavar="FOLDER", help="by default ./plugins")
    about = "search these documents: a folder or file of PDF, Word, Excel, HTML, notebooks or text"
    command.add_argument("--docs", type=Path, metavar="PATH", help=about)
    about = "search them by meaning, and not by keywords; it agrees to a download of 91 or 480 MB"
    command.add_argument("--by-meaning", nargs="?", const="english", choices=EMBEDDERS, help=about)
    about = "add the tools of an MCP server: a command, an address, or a file such as .mcp.json"
    command.add_argument("--mcp", action="append", default=[], metavar="SERVER", help=about)
    about = "let servers on other computers mark a tool as read-only, so that it needs no approval"
    command.add_argument("--trust-mcp", action="store_true", help=about)
    about = "add the tool load_skill, for each NAME/SKILL.md in this folder"
    command.add_argument("--skills", type=Path, metavar="FOLDER", help=about)


def _add_run_options(command: ArgumentParser) -> None:
    _add_model_and_tools(command)
    about = "add the tools remember and recall, on this user's memory"
    command.add_argument("--user", metavar="NAME", help=about)
    command.add_argument("--step", action="store_true", help="wait for Enter after each event")
    _add_outputs(command)


def _add_outputs(command: ArgumentParser) -> None:
    about = "pause at a call of tool:NAME, at an error, or at any other text"
    command.add_argument("--break", dest="breakpoint", default="", metavar="WHERE", help=about)
    command.add_argument("--otlp", metavar="URL", help="send the run as OpenTelemetry spans")
    about = "put the prompts, replies, arguments and results in those spans"
    command.add_argument("--otlp-content", action="store_true", help=about)
    command.add_argument("--json", action="store_true", help="print one event a line, as JSON")
    command.add_argument("--save", type=Path, metavar="FILE", help="keep the run in this file")


def _add_address(command: ArgumentParser, port: int) -> None:
    command.add_argument("--host", default="127.0.0.1", help="any other needs AGENTKIT_TOKEN")
    command.add_argument("--port", type=_whole_number(1, 65535), default=port)


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return convert
