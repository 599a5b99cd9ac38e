"""`agentkit open`: show saved runs, or logs of chat messages, on the page or as JSON."""

import json
from argparse import Namespace

from agentkit.cli.running import FAILED
from agentkit.cli.usage import busy_port_as_usage_error, tell_error
from agentkit.core import message_of
from agentkit.logs import LoggedRun, read_logs
from agentkit.views.bylines import is_logged


def open_file(arguments: Namespace) -> int:
    """Open a file. A part that cannot be read is named, and the other parts are shown."""
    problems: list[str] = []
    runs = read_logs(arguments.file, on_problem=lambda error: problems.append(message_of(error)))
    for problem in problems:
        tell_error(problem)
    if arguments.json:
        for run in runs:
            _print_events(run)
        return FAILED if problems else 0

    from agentkit.page import launch
    from agentkit.page.state.opened import OpenedFile

    opened = OpenedFile(arguments.file.resolve().name, runs, problems)
    with busy_port_as_usage_error():
        launch(arguments.port, open_browser=not arguments.no_browser, opened=opened)
    return 0


def _print_events(logged: LoggedRun) -> None:
    ids = {
        "run": logged.number,
        "name": logged.name,
        "task_id": logged.task_id,
        "trial": logged.trial,
    }
    ids = {name: value for name, value in ids.items() if value is not None}
    for event in logged.run.events:
        fields = event.to_dict()
        if is_logged(event):  # only the saved format needs these, and the log did not give them
            fields.pop("seconds", None)
            fields.pop("never_cut", None)
        # In ASCII, so that it reads back the same from any console.
        print(json.dumps(fields | ids), flush=True)
