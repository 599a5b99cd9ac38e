"""The option --otlp, which sends a run as OpenTelemetry spans."""

from argparse import Namespace

from agentkit.cli.usage import UsageError, as_usage_error, tell, tell_error
from agentkit.core import Phrase
from agentkit.run import Run
from agentkit.traces.sending import TraceError, otlp_address, send_trace


def check_tracing(arguments: Namespace) -> None:
    """Refuse a wrong address before the run starts."""
    if getattr(arguments, "otlp", None):
        with as_usage_error():
            otlp_address(arguments.otlp)
    elif getattr(arguments, "otlp_content", False):
        raise UsageError(Phrase("--otlp-content needs --otlp URL."))


def send_if_asked(run: Run, arguments: Namespace) -> None:
    """Send the run to --otlp. A receiver that is down is reported, but does not fail the run."""
    if arguments.otlp:
        try:
            count = send_trace(run, arguments.otlp, arguments.otlp_content)
            tell(Phrase("Sent {count} spans.", count=count))
        except TraceError as error:
            tell_error(error)
