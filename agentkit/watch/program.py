"""Start and end the watched program's process."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from threading import Thread

from agentkit.core import Phrase
from agentkit.host.children import ended_with_parent
from agentkit.host.keys import hide_keys
from agentkit.host.network import variables_that_bypass_the_proxy
from agentkit.settings import KEY_SETTINGS
from agentkit.watch.arrivals import ProgramEnd

# The program's tools may need their own keys, but it never needs the key of a model.
HIDDEN_KEYS = tuple(name for name in KEY_SETTINGS if name not in ("SERPAPI_API_KEY", "HF_TOKEN"))
STANDARD_ERROR = 2


def variables_for_endpoint(url: str, key: str) -> dict[str, str]:
    """Return the environment variables that send a program's requests to us."""
    return {
        **variables_that_bypass_the_proxy(),
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), url),
        "OPENAI_API_KEY": key,
        "OPENAI_AGENTS_DISABLE_TRACING": "1",  # otherwise that SDK also sends the prompts to OpenAI
    }


class Program:
    def __init__(self, command: Sequence[str], output_aside: bool = False) -> None:
        """Check the command. With `output_aside`, its output will go to standard error."""
        if isinstance(command, str) or not command:
            raise ValueError(
                Phrase('A command is a list of words, such as ["python", "my_agent.py"].')
            )
        if not (found := shutil.which(command[0])):
            raise ValueError(
                Phrase("There is no program {name}, or it may not be run.", name=command[0])
            )
        self.command = [str(word) for word in command]
        self._path = found
        self._output_aside = output_aside
        self._running = ExitStack()

    def __str__(self) -> str:
        return hide_keys(subprocess.list2cmdline(self.command))

    def start(self, variables: dict[str, str], on_end: Callable[[ProgramEnd], None]) -> None:
        keys = [key for name in HIDDEN_KEYS if len(key := os.environ.get(name, "")) >= 8]
        environment = {
            name: value
            for name, value in os.environ.items()
            if name not in HIDDEN_KEYS and not any(key in value for key in keys)
        }
        try:
            process = subprocess.Popen(
                [self._path, *self.command[1:]],
                env=environment | variables,
                stdout=STANDARD_ERROR if self._output_aside else None,
            )
        except OSError as error:
            return on_end(
                ProgramEnd(126, Phrase("It could not be started: {cause}.", cause=error.strerror))
            )
        self._running.enter_context(ended_with_parent(process.pid))
        Thread(
            target=lambda: on_end(ProgramEnd(_shell_exit_status(process.wait()))), daemon=True
        ).start()

    def end_all(self) -> None:
        """End each of the program's processes that still runs, and their child processes."""
        self._running.close()


def _shell_exit_status(status: int) -> int:
    return 128 - status if status < 0 else status  # below 0, it is the signal that ended it
