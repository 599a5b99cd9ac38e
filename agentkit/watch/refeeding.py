"""After a fork, the program starts again, and is fed what the log holds."""

from agentkit.core import Ask, Event
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.mismatch import between_asks

DIFFERS = "This time the program asked something else: {difference}. It got the logged reply."


class Refeeding:
    def __init__(self, log: Log) -> None:
        self._unfed = log.of_kind("reply")

    def take(self, request: Ask, scope: str | None) -> Event | None:
        """The logged reply to this very request; or else the next one in its conversation.

        A tool that reads the clock makes every later request differ, and a fork must get past it.
        """
        here = [entry for entry in self._unfed if scope in (None, entry.scope)]
        same = (entry for entry in here if entry.fingerprint == request.fingerprint)
        alike = (e for e in here if e.request and len(e.request.messages) == len(request.messages))
        if found := next(same, None) or next(alike, None):
            self._unfed.remove(found)
        return found

    def warnings(self, logged: Event, request: Ask) -> list[Event]:
        if logged.fingerprint == request.fingerprint or not logged.request:
            return []
        text = DIFFERS.format(difference=between_asks(logged.request, request))
        return [Event("warning", Place(logged.scope, 0), {"text": text, "by": "agentkit"})]
