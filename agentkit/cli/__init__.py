"""The `agentkit` command."""

import io
import sys
from collections.abc import Sequence

from agentkit.cli.arguments import parser
from agentkit.cli.running import FAILED, WRONG_USAGE, UsageError
from agentkit.keys import hide_keys
from agentkit.settings import SettingsError
from agentkit.textfiles import FileError


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a cp1252 or GBK console lacks some characters
            stream.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    try:
        return int(arguments.command(arguments))
    except (UsageError, FileError, SettingsError) as error:
        print(f"agentkit: {hide_keys(str(error))}", file=sys.stderr)
        return WRONG_USAGE
    except KeyboardInterrupt:
        print("Interrupted by Ctrl-C.", file=sys.stderr)
        return FAILED
    except BrokenPipeError:  # as in `agentkit run ... | head`
        sys.stdout = None
        return FAILED
