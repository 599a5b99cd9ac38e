"""`agentkit run` and `agentkit resume`: a run in the terminal."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

from agentkit.cli.asking import ask_user, wait_for_enter
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.tracing import send_if_asked
from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.core import Event, PatternError
from agentkit.host.own_code import load_function, names_a_file
from agentkit.run import Run
from agentkit.run.breakpoints import Breakpoint
from agentkit.run.examples import find_example, unsaved_options
from agentkit.storage.run_files import NotSaved, unused_run_file
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import usual_tools
from agentkit.views import terminal

ANSWERED, FAILED, WRONG_USAGE, WAITING = 0, 1, 2, 3


def run(arguments: Namespace) -> int:
    """Run a pattern on a task, and print each event."""
    with prints_sent_to_stderr() as output:
        example = None if arguments.docs else find_example(arguments.pattern, arguments.task)
        given = {name: getattr(arguments, name) for name in ("max_steps", "system_prompt")}
        options = dict(example.options) if example else {}
        options |= {name: value for name, value in given.items() if value is not None}
        pattern = load_pattern(arguments.pattern)
        usual = example.tools if example else usual_tools(pattern)
        with as_usage_error():
            started = Run(
                pattern, arguments.task, chosen_tools(arguments, usual), arguments.model, **options
            )
        return run_in_terminal(started, arguments, output, arguments.save)


def resume(arguments: Namespace) -> int:
    """Show a saved run, and go on with it if it is not over."""
    with prints_sent_to_stderr() as output:
        pattern = load_pattern(arguments.pattern) if arguments.pattern else None
        with as_usage_error():
            tools = chosen_tools(arguments, ["search"] if arguments.docs else [])
            saved = SavedRun.read(arguments.file)
            loaded = Run.load(saved, tools, arguments.model, pattern, **unsaved_options(saved))
        for event in loaded.events:
            print_event(event, arguments, output)
        if loaded.status == "done" and not arguments.save:
            send_if_asked(loaded, arguments)
            return ANSWERED
        if loaded.status != "done" and (missing := loaded.recipe.missing):
            send_if_asked(loaded, arguments)
            if saved.pattern == "watch":
                raise UsageError("A file never starts a program. See agentkit watch --replay.")
            needed = ", ".join(missing)
            raise UsageError(
                f"To go on, this run needs {needed}. "
                "See --pattern, --tools, --docs, --mcp and --user."
            )
        return run_in_terminal(loaded, arguments, output, arguments.save or arguments.file)


def run_in_terminal(run: Run, arguments: Namespace, output: TextIO, file: Path | None) -> int:
    is_stepping, breakpoint = arguments.step, Breakpoint(arguments.breakpoint)
    spare_file = unused_run_file()  # so that a closed terminal loses no reply or decision
    try:
        while True:
            run.keep_in(file or spare_file)
            for event in run:
                print_event(event, arguments, output)
                is_stepping = is_stepping or breakpoint.is_hit_by(event)
                if is_stepping and run.status == "running":
                    wait_for_enter()
            if run.status == "done" or not (went_on := ask_user(run)):
                break
            run = went_on
    except KeyboardInterrupt:
        print("\nInterrupted by Ctrl-C.", file=sys.stderr)
    except PatternError as error:
        raise UsageError(str(error)) from None
    finally:
        _save_at_the_end(run, file, spare_file)
    send_if_asked(run, arguments)
    return {"done": ANSWERED, "waiting": WAITING}.get(run.status, FAILED)


def _save_at_the_end(run: Run, file: Path | None, spare_file: Path) -> None:
    """Save the run once more. An unfinished one is kept even if nobody asked for that."""
    if file:
        try:
            run.keep_in(file)
        except NotSaved:
            run.save(spare_file)
            print(f"The run is kept in {spare_file}.", file=sys.stderr)
            raise
    if run.status == "done":
        spare_file.unlink(missing_ok=True)
        return
    if not (file and run.files.holds_this_run(file)):  # an empty run does not replace another
        run.save(file := spare_file)
    print(f'To go on: agentkit resume "{file}"', file=sys.stderr)


def print_event(event: Event, arguments: Namespace, output: TextIO) -> None:
    if arguments.json:  # in ASCII, so that it reads back the same from any console
        print(json.dumps(event.to_dict()), file=output, flush=True)
    if event.kind == "error":
        print(terminal.lines(event), file=sys.stderr)
    elif not arguments.json:
        print(terminal.lines(event), file=output, flush=True)


def load_pattern(spec: str) -> Any:
    return load_function(spec) if names_a_file(spec) else spec


@contextmanager
def prints_sent_to_stderr() -> Iterator[TextIO]:
    """What a student's tool or pattern prints goes to standard error, clear of the events."""
    output = sys.stdout
    with redirect_stdout(sys.stderr):
        yield output
