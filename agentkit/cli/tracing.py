"""--otlp."""

import sys
from argparse import Namespace

from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.run import Run
from agentkit.traces.sending import TraceError, checked_address, send_trace


def check_tracing(arguments: Namespace) -> None:
    if getattr(arguments, "otlp", None):
        with as_usage_error():
            checked_address(arguments.otlp)
    elif getattr(arguments, "otlp_content", False):
        raise UsageError("--otlp-content is for --otlp URL.")


def send_if_asked(run: Run, arguments: Namespace) -> None:
    """A receiver that is down is reported, but it is no failure of the run."""
    if arguments.otlp:
        try:
            count = send_trace(run, arguments.otlp, arguments.otlp_content)
            print(f"Sent {count} spans.", file=sys.stderr)
        except TraceError as error:
            print(f"agentkit: {error}", file=sys.stderr)
