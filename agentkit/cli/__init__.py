"""The `agentkit` command."""

import io
import sys
from argparse import Namespace
from collections.abc import Sequence

from agentkit.cli.arguments import parser
from agentkit.cli.language import argparse_translated, command_language
from agentkit.cli.running import FAILED, INTERRUPTED, WRONG_USAGE
from agentkit.cli.tool_options import mcp_servers
from agentkit.cli.tracing import check_tracing
from agentkit.cli.usage import UsageError, tell, tell_error
from agentkit.core import Phrase
from agentkit.host.environment import temporary_environment
from agentkit.host.textfiles import FileError
from agentkit.models import Recorded
from agentkit.settings import SettingsError


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a cp1252 or GBK console lacks some characters
            stream.reconfigure(errors="backslashreplace")
    with command_language(argv):
        with argparse_translated():
            arguments = parser().parse_args(argv)
        return _run_command(arguments)


def _run_command(arguments: Namespace) -> int:
    """Run the chosen command. Report each expected failure in a sentence, with no traceback."""
    try:
        check_tracing(arguments)
        with temporary_environment(_recordings_variables(arguments)), mcp_servers(arguments):
            return int(arguments.command(arguments))
    except (UsageError, FileError, SettingsError) as error:
        tell_error(error)
        return WRONG_USAGE
    except KeyboardInterrupt:
        tell(INTERRUPTED)
        return FAILED
    except BrokenPipeError:  # as in `agentkit run ... | head`
        sys.stdout = None
        return FAILED
    except OSError as error:  # such as a read-only folder or a full disk
        if error.filename:
            tell_error(
                Phrase("{path} cannot be used: {cause}.", path=error.filename, cause=error.strerror)
            )
        else:
            tell_error(error)
        return FAILED


def _recordings_variables(arguments: Namespace) -> dict[str, str]:
    """Check --recordings, and return the environment variables that make it take effect."""
    file = getattr(arguments, "recordings", None)
    if not file:
        return {}
    Recorded(file)  # refuse a file that cannot be played, before anything runs
    if "model" in arguments:
        arguments.model = arguments.model or "recorded"
        if arguments.model not in ("recorded", "auto"):
            raise UsageError(
                Phrase(
                    "--recordings would not be played with --model {model}.", model=arguments.model
                )
            )
    return {"AGENTKIT_RECORDINGS": str(file.expanduser().resolve())}
