"""The things that can arrive from a watched program."""

import time
from concurrent.futures import Future
from dataclasses import dataclass, field

from agentkit.core import Ask, Reply


@dataclass(eq=False)
class PendingRequest:
    """A request that waits for its reply. If the client retries, it is still the same request."""

    request: Ask
    timeout: float | None  # how many seconds the client waits for a reply, if it says so
    since: float = field(default_factory=time.time)
    reply: Future[Reply] = field(default_factory=Future)
    is_client_waiting: bool = True


@dataclass
class RefusedRequest:
    """A request that never became an Ask. The program has been told why."""

    reason: str


@dataclass
class Remark:
    """Something that the person who watches should know about a request that was accepted."""

    text: str


@dataclass
class ProgramEnd:
    """The program has ended, with this exit status."""

    status: int
    cause: str = ""


Arrival = PendingRequest | RefusedRequest | Remark | ProgramEnd
