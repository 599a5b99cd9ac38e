"""Answer the marker's requests in an ordinary Python, with no sandbox."""

import asyncio
import faulthandler
import json
import os
import sys
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import TextIO

from agentkit.marking.inside.session import Session

GRACE_SECONDS = 5  # in which the marker, if it is still there, ends a worker that is too slow


def _read_requests(pipe: TextIO, requests: SimpleQueue[str]) -> None:
    for line in pipe:
        requests.put(line)
    os._exit(1)  # The marker has gone, so nothing else would end a notebook that loops.


async def main() -> None:
    # The marker's pipes get other numbers, so that a notebook neither reads nor prints into them.
    with (
        os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8") as from_marker,
        os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8") as to_marker,
    ):
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            os.dup2(nothing, stream.fileno())
        requests: SimpleQueue[str] = SimpleQueue()
        Thread(target=_read_requests, args=(from_marker, requests), daemon=True).start()
        session = Session(str(Path.cwd()), partial(print, file=to_marker, flush=True))
        while True:
            request = requests.get()
            # A loop inside C code keeps every Python thread from running, but not this timer.
            seconds = json.loads(request)["seconds"] + GRACE_SECONDS
            faulthandler.dump_traceback_later(seconds, exit=True, file=nothing)
            await session.answer(request)
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    asyncio.run(main())
