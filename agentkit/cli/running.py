"""`agentkit run` and `agentkit resume`: carry out a run in the terminal."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

from agentkit.cli.asking import ask_user, wait_for_enter
from agentkit.cli.status_line import events_with_status
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.tracing import send_if_asked
from agentkit.cli.usage import UsageError, as_usage_error, tell
from agentkit.core import Event, PatternError, Phrase
from agentkit.core.phrase import message_of
from agentkit.host.own_code import load_function, names_a_file
from agentkit.run import Run
from agentkit.run.breakpoints import Breakpoint
from agentkit.run.examples import find_example, unsaved_options
from agentkit.storage.run_files import NotSaved, unused_run_file
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import usual_tools
from agentkit.views import terminal
from agentkit.views.meter import meter

# The exit statuses.
ANSWERED = 0
FAILED = 1
WRONG_USAGE = 2
WAITING = 3

INTERRUPTED = Phrase("Interrupted by Ctrl-C.")


def run(arguments: Namespace) -> int:
    """Run a pattern on a task. The task of an example gets that example's tools and options."""
    with prints_sent_to_stderr() as output:
        example = None if arguments.docs else find_example(arguments.pattern, arguments.task)
        options = dict(example.options) if example else {}
        if arguments.max_steps is not None:
            options["max_steps"] = arguments.max_steps
        if arguments.system_prompt is not None:
            options["system_prompt"] = arguments.system_prompt
        pattern = load_pattern(arguments.pattern)
        default_tools = example.tools if example else usual_tools(pattern)
        with as_usage_error():
            tools = chosen_tools(arguments, default_tools)
            started = Run(pattern, arguments.task, tools, arguments.model, **options)
            set_budget(started, arguments)
        return run_in_terminal(started, arguments, output, arguments.save)


def resume(arguments: Namespace) -> int:
    """Show a saved run, and continue it if it is not over."""
    with prints_sent_to_stderr() as output:
        pattern = load_pattern(arguments.pattern) if arguments.pattern else None
        with as_usage_error():
            tools = chosen_tools(arguments, ["search"] if arguments.docs else [])
            saved = SavedRun.read(arguments.file)
            loaded = Run.load(saved, tools, arguments.model, pattern, **unsaved_options(saved))
            set_budget(loaded, arguments)
        for event in loaded.events:
            print_event(event, loaded.log.events, arguments, output)
        if loaded.status == "done" and not arguments.save:
            send_if_asked(loaded, arguments)
            return ANSWERED
        if loaded.status != "done" and (missing := loaded.recipe.missing):
            send_if_asked(loaded, arguments)
            if "output_type" in saved.unsaved_options:
                raise UsageError(
                    Phrase("This run needs its class. Go on with Run.load(file, output_type=...).")
                )
            if saved.pattern == "log":
                raise UsageError(
                    Phrase("A run from a log cannot go on. View it with agentkit open.")
                )
            if saved.pattern == "watch":
                raise UsageError(
                    Phrase(
                        "A saved run never starts a program. Use agentkit watch --replay instead."
                    )
                )
            raise UsageError(
                Phrase(
                    "To continue, this run needs {missing}. "
                    "See --pattern, --tools, --docs, --mcp and --user.",
                    missing=", ".join(missing),
                )
            )
        return run_in_terminal(loaded, arguments, output, arguments.save or arguments.file)


def set_budget(run: Run, arguments: Namespace) -> None:
    run.spending.change(arguments.budget, arguments.prices)


def run_in_terminal(run: Run, arguments: Namespace, output: TextIO, file: Path | None) -> int:
    """Print the run's events, ask its questions and save it. Return the exit status."""
    is_stepping = arguments.step
    breakpoint = Breakpoint(arguments.breakpoint)
    spare_file = unused_run_file()  # so that a closed terminal loses no reply or decision
    try:
        while True:
            run.keep_in(file or spare_file)
            for event in events_with_status(run):
                print_event(event, run.log.events, arguments, output)
                is_stepping = is_stepping or breakpoint.is_hit_by(event)
                if is_stepping and run.status == "running":
                    wait_for_enter()
            next_run = None if run.status == "done" else ask_user(run)
            if next_run is None:
                break
            run = next_run
    except KeyboardInterrupt:
        print(file=sys.stderr)  # end the line on which the terminal shows ^C
        tell(INTERRUPTED)
    except PatternError as error:
        raise UsageError(message_of(error)) from None
    finally:
        _save_at_the_end(run, file, spare_file)
    if (run.spending.budget.limits or run.spending.prices) and not arguments.json:
        tell(meter(run.usage))
    send_if_asked(run, arguments)
    return {"done": ANSWERED, "waiting": WAITING}.get(run.status, FAILED)


def _save_at_the_end(run: Run, file: Path | None, spare_file: Path) -> None:
    """Save the run once more. An unfinished run is saved even if nobody asked for that."""
    if file:
        try:
            run.keep_in(file)
        except NotSaved:
            run.save(spare_file)
            tell(Phrase("The run is saved in {file} instead.", file=spare_file))
            raise
    if run.status == "done":
        spare_file.unlink(missing_ok=True)
        return
    if not (file and run.files.holds_this_run(file)):  # an empty run does not replace another
        file = spare_file
        run.save(file)
    tell(Phrase('To continue: agentkit resume "{file}"', file=file))


def print_event(
    event: Event, events: Sequence[Event], arguments: Namespace, output: TextIO
) -> None:
    """Print one of a run's `events`."""
    if arguments.json:  # in ASCII, so that it reads back the same from any console
        print(json.dumps(event.to_dict()), file=output, flush=True)
    if event.kind == "error":
        print(terminal.lines(event, events), file=sys.stderr)
    elif not arguments.json:
        print(terminal.lines(event, events), file=output, flush=True)


def load_pattern(spec: str) -> Any:
    """Load a pattern from FILE.py:NAME. The name of a built-in pattern is returned as it is."""
    return load_function(spec) if names_a_file(spec) else spec


@contextmanager
def prints_sent_to_stderr() -> Iterator[TextIO]:
    """Send what a tool or a pattern prints to standard error. Yield the stream for the events."""
    output = sys.stdout
    with redirect_stdout(sys.stderr):
        yield output
