"""A model whose replies are written in advance, for tests and exercises."""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from dataclasses import replace
from itertools import tee

from agentkit.core import Ask, Call, Message, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.models.remote.response import reply_from_message

Line = str | Call | list[Call] | Message | Reply


class Scripted:
    """A model that gives a list of replies in order, or calls a function with the messages.

    A reply is text, a `Call` or a list of them, an assistant message, or a `Reply`.
    """

    live = False

    def __init__(self, script: Iterable[Line] | Callable[[list[Message]], Line]) -> None:
        self.requests: list[Ask] = []  # every request that it has received
        self._function = script if callable(script) else None
        if isinstance(script, str):
            script = [script]
        self._lines = iter([] if callable(script) else script)

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        self.requests.append(request)
        return replace(_as_reply(self._next_line(request)), source="scripted")

    def _next_line(self, request: Ask) -> Line:
        if self._function:
            return self._function(deepcopy(request.messages))
        try:
            return next(self._lines)
        except StopIteration:
            number = len(self.requests)
            raise ModelError(
                Phrase("The script has no reply left for request {number}.", number=number)
            ) from None

    def copy(self) -> "Scripted":
        """Return a second model that continues from the same place in the script."""
        other = copy(self)
        self._lines, other._lines = tee(self._lines)
        return other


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
    raise TypeError(
        Phrase(
            "A scripted reply is text, a Call, a message or a Reply, not {value}.", value=repr(line)
        )
    )
