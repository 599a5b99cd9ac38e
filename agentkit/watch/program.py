"""Start and end the watched program, in an environment that sends its requests to us."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from threading import Thread

from agentkit.core import Phrase
from agentkit.host.children import ended_with_parent
from agentkit.host.keys import MIN_KEY_LENGTH, hide_keys
from agentkit.host.network import variables_that_bypass_the_proxy
from agentkit.settings import KEY_SETTINGS
from agentkit.watch.arrivals import ProgramEnd

STANDARD_ERROR = 2
# The program's tools may need their own keys, but it never needs the key of a model.
_HIDDEN_KEYS = tuple(name for name in KEY_SETTINGS if name not in ("SERPAPI_API_KEY", "HF_TOKEN"))
_ANTHROPIC_SECRET = re.compile(r"ANTHROPIC_\w*(KEY|TOKEN|SECRET)|AWS_BEARER_TOKEN_BEDROCK")
# These hold a credential, lead to one, or send requests somewhere else.
_ANTHROPIC_DETOURS = ("CUSTOM_HEADERS", "PROFILE", "IDENTITY_TOKEN_FILE", "PROXY", "UNIX_SOCKET")
# Anthropic has a client for each of these clouds. They are sent to us too, but only to be refused.
_CLOUDS = ("AWS", "BEDROCK", "BEDROCK_MANTLE", "FOUNDRY", "GOOGLE_CLOUD", "VERTEX")
CLOUD_PATH = "/cloud"


def variables_for_endpoint(url: str, key: str) -> dict[str, str]:
    """Return the variables to set, given our address (which ends in /v1) and our key."""
    root = url.removesuffix("/v1")
    detours = (f"ANTHROPIC_{name}" for name in _ANTHROPIC_DETOURS)
    return {
        **variables_that_bypass_the_proxy(),
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), url),
        **dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"), root),
        **{f"ANTHROPIC_{cloud}_BASE_URL": root + CLOUD_PATH for cloud in _CLOUDS},
        **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", *_anthropic_secrets()), key),
        **{name: "" for name in detours if name in os.environ},
        "OPENAI_AGENTS_DISABLE_TRACING": "1",  # otherwise that SDK also sends the prompts to OpenAI
    }


def _environment_without_keys() -> dict[str, str]:
    """Return our environment, without the keys of models and without any copy of them."""
    names = [*_HIDDEN_KEYS, *_anthropic_secrets()]
    keys = [key for name in names if len(key := os.environ.get(name, "")) >= MIN_KEY_LENGTH]
    return {
        name: value
        for name, value in os.environ.items()
        if name not in names and not any(key in value for key in keys)
    }


def _anthropic_secrets() -> list[str]:
    return [name for name in os.environ if _ANTHROPIC_SECRET.fullmatch(name)]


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
        try:
            process = subprocess.Popen(
                [self._path, *self.command[1:]],
                env=_environment_without_keys() | variables,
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
