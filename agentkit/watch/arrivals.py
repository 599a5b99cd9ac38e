"""What reaches a run from the program that it watches."""

import time
from concurrent.futures import Future
from dataclasses import dataclass, field

from agentkit.core import Ask, Reply


@dataclass(eq=False)
class PendingRequest:
    """One request, however often the program's client sends it."""

    request: Ask
    timeout: float | None  # seconds that its client waits for a reply, if it says
    since: float = field(default_factory=time.time)
    reply: Future[Reply] = field(default_factory=Future)
    is_client_waiting: bool = True


@dataclass
class RefusedRequest:
    """A request that never became an Ask. The program has been told why."""

    reason: str


@dataclass
class ProgramEnd:
    status: int
    cause: str = ""


Arrival = PendingRequest | RefusedRequest | ProgramEnd
