"""What a run has cost so far."""

from collections.abc import Iterable
from dataclasses import dataclass

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.language import gettext


@dataclass
class Meter:
    """A recorded reply counts for the tokens and the time that it once took."""

    calls: int = 0
    tools: int = 0
    tokens: int = 0
    seconds: float = 0.0
    is_recorded: bool = False

    def add(self, entries: Iterable[Event]) -> "Meter":
        for entry in entries:
            if entry.kind == "reply" and (reply := entry.reply):
                self.calls += 1
                self.tokens += reply.prompt_tokens + reply.completion_tokens
                self.seconds += reply.seconds
                self.is_recorded |= reply.source == "recorded"
            is_a_programs = entry.kind == "observation" and entry.fields.get("by") == "the program"
            self.tools += entry.kind == "started" or is_a_programs
            self.seconds += entry.seconds if entry.kind == "observation" else 0
        return self

    def __str__(self) -> str:
        words = gettext(
            "Model calls {calls} · Tool calls {tools} · Tokens {tokens:,} · {seconds:.1f} s",
            **vars(self),
        )
        return f"{words} {gettext('(as recorded)')}" if self.is_recorded else words


def cost(log: Log) -> str:
    return str(Meter().add(list(log.entries)))
