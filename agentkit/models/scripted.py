"""A model that says what it is told to, for tests and exercises."""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from dataclasses import replace
from itertools import tee

from agentkit.core import Ask, Call, Message, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.models.remote.response import reply_from_message

Line = str | Call | list[Call] | Message | Reply


class Scripted:
    """Takes replies to give in turn, or a function from the messages to a reply.

    A reply is text, a `Call` or a list of them, an assistant message, or a `Reply`.
    """

    live = False

    def __init__(self, script: Iterable[Line] | Callable[[list[Message]], Line]) -> None:
        self.requests: list[Ask] = []  # all that it has been asked
        self._function = script if callable(script) else None
        self._lines = iter(
            [] if callable(script) else [script] if isinstance(script, str) else script
        )

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        self.requests.append(request)
        if self._function:
            line = self._function(deepcopy(request.messages))
        elif (line := next(self._lines, _NO_MORE)) is _NO_MORE:
            raise ModelError(f"The script has no reply left for request {len(self.requests)}.")
        return replace(_as_reply(line), source="scripted")

    def copy(self) -> "Scripted":
        """Another that goes on from the same line."""
        other = copy(self)
        self._lines, other._lines = tee(self._lines)
        return other


_NO_MORE: Line = Reply()


def _as_reply(line: Line) -> Reply:
    match line:
        case Reply():
            return line
        case str():
            return Reply(line)
        case Call():
            return Reply(calls=[line])
        case list():
            return Reply(calls=line)
        case dict():
            return reply_from_message(line)
    raise TypeError(f"A scripted reply is text, a Call, a message or a Reply, not {line!r}.")
