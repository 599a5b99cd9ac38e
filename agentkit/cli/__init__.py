"""The `agentkit` command."""

import io
import sys
from argparse import Namespace
from collections.abc import Sequence

from agentkit.cli.arguments import parser
from agentkit.cli.running import FAILED, WRONG_USAGE
from agentkit.cli.tool_options import mcp_servers
from agentkit.cli.tracing import check_tracing
from agentkit.cli.usage import UsageError, tell
from agentkit.host.environment import temporary_environment
from agentkit.host.keys import hide_keys
from agentkit.host.language import translate
from agentkit.host.textfiles import FileError
from agentkit.models import Recorded
from agentkit.settings import SettingsError


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a cp1252 or GBK console lacks some characters
            stream.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    try:
        check_tracing(arguments)
        with temporary_environment(_recordings_variables(arguments)), mcp_servers(arguments):
            return int(arguments.command(arguments))
    except (UsageError, FileError, SettingsError) as error:
        tell(f"agentkit: {translate(error)}")
        return WRONG_USAGE
    except KeyboardInterrupt:
        print("Interrupted by Ctrl-C.", file=sys.stderr)
        return FAILED
    except BrokenPipeError:  # as in `agentkit run ... | head`
        sys.stdout = None
        return FAILED
    except OSError as error:  # a folder that is read-only, or a disk that is full
        cause = f"{error.filename} cannot be used: {error.strerror}." if error.filename else error
        print(f"agentkit: {hide_keys(str(cause))}", file=sys.stderr)
        return FAILED


def _recordings_variables(arguments: Namespace) -> dict[str, str]:
    if not (file := getattr(arguments, "recordings", None)):
        return {}
    Recorded(file)  # a file that cannot be played is refused now
    if "model" in arguments:
        arguments.model = arguments.model or "recorded"
        if arguments.model not in ("recorded", "auto"):
            raise UsageError(f"--recordings would not be played with --model {arguments.model}.")
    return {"AGENTKIT_RECORDINGS": str(file.expanduser().resolve())}
