"""What runs in a student's kernel: guards before their cells, and the checks after them.

The guards stop accidents and easy tricks. They are no sandbox.
"""

import json
import os
import sys
from pathlib import Path
from random import Random
from typing import Any

from agentkit.host.network import is_loopback
from agentkit.host.own_code import load_module

DRAWS = 3  # of other inputs, after those that the student saw
NO_NETWORK = "There is no network while a notebook is marked."
FORBIDDEN = "Solutions and other people's files cannot be read while a notebook is marked."
_COMMANDS = {"os.system": 0, "subprocess.Popen": 1, "os.exec": 1, "os.posix_spawn": 1}


def guard(forbidden: list[str]) -> None:
    """Python has no way to take an audit hook off again."""
    import psutil

    folders = tuple(os.path.realpath(each) + os.sep for each in forbidden)

    def is_our_own(port: int) -> bool:
        """Some lessons start a server. Any other port may be the teacher's model."""
        return any(each.laddr.port == port for each in psutil.Process().net_connections())

    def hook(event: str, about: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(about[0], int):
            if (os.path.realpath(os.fsdecode(about[0])) + os.sep).startswith(folders):
                raise PermissionError(FORBIDDEN)
        elif event in _COMMANDS and "solutions" in str(about[_COMMANDS[event]]):
            raise PermissionError(FORBIDDEN)
        elif event == "socket.getaddrinfo" and about[0] and not is_loopback(os.fsdecode(about[0])):
            raise PermissionError(NO_NETWORK)
        elif event in ("socket.connect", "socket.sendto") and isinstance(about[1], tuple):
            host, port, *_ = about[1]
            if not (is_loopback(host) and is_our_own(port)):
                raise PermissionError(NO_NETWORK)

    sys.addaudithook(hook)


def load_checks(file: str) -> None:
    load_module(Path(file))


def mark(name: str, names: dict[str, Any], seed: int, out: str) -> None:
    from agentkit.lessons.checking import Verdict, check
    from agentkit.lessons.writing import name_of

    work = names.get(name)
    if work is None:
        verdict = Verdict("not begun", f"The notebook does not define {name}.")
    elif name_of(work) != name or getattr(work, "function", work).__module__ != "__main__":
        verdict = Verdict("wrong", f"{name} was not written in this notebook.")
    else:
        rngs = [None, *(Random(f"{seed} {name} {draw}") for draw in range(DRAWS))]
        for rng in rngs:
            if not (verdict := check(work, rng)):
                break
        if rng and not verdict:
            verdict = Verdict("wrong", f"It passes with the lesson's inputs only. {verdict.text}")
    Path(out).write_text(json.dumps([verdict.outcome, verdict.text[:2000]]), "utf-8")
