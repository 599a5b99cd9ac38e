"""`agentkit watch`: step through any program that uses an OpenAI or Anthropic client."""

import sys
import time
from argparse import Namespace
from contextlib import redirect_stdout, suppress

from agentkit.cli.running import FAILED, print_event
from agentkit.cli.tracing import send_if_asked
from agentkit.cli.usage import (
    UsageError,
    as_usage_error,
    busy_port_as_usage_error,
    exiting_on_signals,
    tell,
    tell_error,
)
from agentkit.core import Phrase
from agentkit.models import Person
from agentkit.watch import Replay, WatchedRun
from agentkit.watch import watch as watch_program


def watch(arguments: Namespace) -> int:
    """Watch the program, and return its exit status."""
    program = arguments.program[1:] if arguments.program[:1] == ["--"] else arguments.program
    has_page = not (arguments.json or arguments.replay)
    _check_options(arguments, program, has_page)
    replay = Replay(arguments.replay) if arguments.replay else None
    save = None if replay else arguments.save  # a replay is saved only once it has passed
    model = replay or arguments.model

    with (
        exiting_on_signals(),
        as_usage_error(),
        watch_program(program, model, save=save, output_aside=arguments.json) as first_run,
    ):
        try:
            if has_page:
                _show_on_the_page(first_run, arguments)
            else:
                _show_in_the_terminal(first_run, arguments)
        finally:
            run = _latest_run(first_run)
            status = run.exit_status  # read it now, because leaving the block ends the program
    if arguments.save and replay and not replay.problem:
        run.save(arguments.save)
    if save and not first_run.watcher.files.holds_this_run(save):
        tell(
            Phrase(
                "The program got no reply from the model, so {file} was left as it was.", file=save
            )
        )
    send_if_asked(run, arguments)
    if replay and replay.problem:
        tell_error(replay.problem)
        return status or FAILED
    return FAILED if status is None else status


def _check_options(arguments: Namespace, program: list[str], has_page: bool) -> None:
    if not program:
        raise UsageError(
            Phrase("Name the program to watch, as in: agentkit watch -- python my_agent.py")
        )
    if arguments.replay and arguments.model:
        raise UsageError(Phrase("With --replay, the saved run is the model. Leave out --model."))
    if not has_page and (arguments.classroom or arguments.breakpoint):
        raise UsageError(
            Phrase("--class and --break need the page, which --json and --replay do not open.")
        )
    if arguments.save and (arguments.save.is_dir() or not arguments.save.parent.is_dir()):
        raise UsageError(
            Phrase(
                "{file} cannot be written. Name a file in a folder that exists.",
                file=arguments.save,
            )
        )


def _latest_run(first_run: WatchedRun) -> WatchedRun:
    """Return the run of the program's latest start, since the page can start it again."""
    return first_run.watcher.current or first_run


def _show_in_the_terminal(run: WatchedRun, arguments: Namespace) -> None:
    if isinstance(run.model, Person):
        raise UsageError(Phrase('The model can be "you" only on the page, so leave out --json.'))
    for event in run.unattended():
        print_event(event, run.log.events, arguments, sys.stdout)


def _show_on_the_page(first_run: WatchedRun, arguments: Namespace) -> None:
    """Serve the page until Ctrl-C, even after the program has ended."""
    from agentkit.page import launch

    with busy_port_as_usage_error(), redirect_stdout(sys.stderr):
        page = launch(
            arguments.port,
            open_browser=not arguments.no_browser,
            block=False,
            classroom=arguments.classroom,
            watched=first_run,
            breakpoint=arguments.breakpoint,
        )
    with suppress(KeyboardInterrupt):
        while (status := _latest_run(first_run).exit_status) is None:
            time.sleep(0.2)
        first_run.watcher.save()
        tell(
            Phrase(
                "The program has ended, with exit status {status}. The page stays until Ctrl-C.",
                status=status,
            )
        )
        while True:
            time.sleep(1)
    page.close(verbose=False)
