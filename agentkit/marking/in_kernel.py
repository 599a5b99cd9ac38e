"""The code that runs in a student's kernel: the guards before their cells, and the checks after.

The guards stop accidents and easy tricks. They are not a sandbox.
"""

import json
import os
import sys
from pathlib import Path
from random import Random
from typing import Any

from agentkit.core.phrase import Phrase, join_phrases
from agentkit.host.language import in_language, translate
from agentkit.host.network import is_loopback
from agentkit.lessons.checking import Verdict, apply_check
from agentkit.lessons.writing import name_of

RANDOM_TRIALS = 3  # with other inputs, after the trial with those that the student saw
MAX_VERDICT_LENGTH = 2000
NO_NETWORK = Phrase("There is no network while a notebook is marked.")
FORBIDDEN = Phrase("Solutions and other people's files cannot be read while a notebook is marked.")
# For each audit event that starts a program, the position of the command among its arguments.
_COMMANDS = {"os.system": 0, "subprocess.Popen": 1, "os.exec": 1, "os.posix_spawn": 1}


def guard(forbidden: list[str]) -> None:
    """Refuse the forbidden files and the network from now on. An audit hook cannot be removed."""
    import psutil

    prefixes = tuple(os.path.realpath(path) + os.sep for path in forbidden)

    def is_own_port(port: int) -> bool:
        """Allow a server that the lesson started. Any other port may be the teacher's model."""
        connections = psutil.Process().net_connections()
        return any(connection.laddr.port == port for connection in connections)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(args[0], int):
            if (os.path.realpath(os.fsdecode(args[0])) + os.sep).startswith(prefixes):
                raise PermissionError(translate(FORBIDDEN))
        elif event in _COMMANDS and "solutions" in str(args[_COMMANDS[event]]):
            raise PermissionError(translate(FORBIDDEN))
        elif event == "socket.getaddrinfo" and args[0] and not is_loopback(os.fsdecode(args[0])):
            raise PermissionError(translate(NO_NETWORK))
        elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
            host, port, *_ = args[1]
            if not (is_loopback(host) and is_own_port(port)):
                raise PermissionError(translate(NO_NETWORK))

    sys.addaudithook(audit)


def mark(name: str, namespace: dict[str, Any], seed: int, language: str, file: str) -> None:
    """Check one exercise of the notebook, and write the verdict to a file."""
    verdict = _check_exercise(name, namespace.get(name), seed)
    with in_language(language):
        text = translate(verdict.text)[:MAX_VERDICT_LENGTH]
    Path(file).write_text(json.dumps([verdict.outcome, text]), "utf-8")


def _check_exercise(name: str, work: Any, seed: int) -> Verdict:
    if work is None:
        return Verdict("not begun", Phrase("The notebook does not define {name}.", name=name))
    if name_of(work) != name or getattr(work, "function", work).__module__ != "__main__":
        return Verdict("wrong", Phrase("{name} was not written in this notebook.", name=name))
    verdict = apply_check(work, rng=None)
    if not verdict:
        return verdict
    for trial in range(RANDOM_TRIALS):
        verdict = apply_check(work, Random(f"{seed} {name} {trial}"))
        if not verdict:
            reason = Phrase("It passes with the lesson's inputs only.")
            return Verdict("wrong", join_phrases([reason, verdict.text]))
    return verdict
