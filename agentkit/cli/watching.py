"""`agentkit watch`."""

import sys
import time
from argparse import Namespace
from contextlib import redirect_stdout, suppress

from agentkit.cli.running import FAILED, print_event
from agentkit.cli.tracing import send_if_asked
from agentkit.cli.usage import UsageError, as_usage_error, ending_tidily, tell
from agentkit.models import Person
from agentkit.views.terminal import printable
from agentkit.watch import Replay, WatchedRun
from agentkit.watch import watch as watched


def watch(arguments: Namespace) -> int:
    """Step through any program that uses an OpenAI client, on the page."""
    words = arguments.words[1:] if arguments.words[:1] == ["--"] else arguments.words
    if not words:
        raise UsageError("Name the program to watch: agentkit watch -- python my_agent.py")
    if arguments.replay and arguments.model:
        raise UsageError("With --replay, the saved run is the model. Leave out --model.")
    has_page = not (arguments.json or arguments.replay)
    if not has_page and (arguments.classroom or arguments.breakpoint):
        raise UsageError("--class and --break are for the page, which --json and --replay lack.")
    if arguments.save and (arguments.save.is_dir() or not arguments.save.parent.is_dir()):
        raise UsageError(
            f"{arguments.save} cannot be written: name a file in a folder that exists."
        )
    replay = Replay(arguments.replay) if arguments.replay else None
    save = None if replay else arguments.save  # a replay is saved only once it has passed

    with (
        ending_tidily(),
        as_usage_error(),
        watched(words, replay or arguments.model, save=save, output_aside=arguments.json) as first,
    ):
        try:
            (_on_the_page if has_page else _in_the_terminal)(first, arguments)
        finally:
            run = first.watcher.current or first
            status = run.exit_status  # before we end it
    if arguments.save and replay and not replay.problem:
        run.save(arguments.save)
    if save and not first.watcher.files.holds_this_run(save):
        tell(f"The program got no reply from the model, so {save} was left as it was.")
    send_if_asked(run, arguments)
    if replay and replay.problem:
        print(printable(f"agentkit: {replay.problem}"), file=sys.stderr)
        return status or FAILED
    return FAILED if status is None else status


def _in_the_terminal(run: WatchedRun, arguments: Namespace) -> None:
    if isinstance(run.model, Person):
        raise UsageError('The model can be "you" only on the page: leave out --json.')
    for event in run.unattended():
        print_event(event, arguments, sys.stdout)


def _on_the_page(first: WatchedRun, arguments: Namespace) -> None:
    from agentkit.page import launch

    try:
        with redirect_stdout(sys.stderr):
            page = launch(
                arguments.port,
                open_browser=not arguments.no_browser,
                block=False,
                classroom=arguments.classroom,
                watched=first,
                breakpoint=arguments.breakpoint,
            )
    except OSError:
        raise UsageError("That port is in use. Choose another with --port.") from None
    with suppress(KeyboardInterrupt):
        while (run := first.watcher.current or first).exit_status is None:
            time.sleep(0.2)
        first.watcher.save()
        ended = f"The program has ended, with exit status {run.exit_status}."
        print(f"{ended} The page stays until Ctrl-C.", file=sys.stderr, flush=True)
        while True:
            time.sleep(1)
    page.close(verbose=False)
