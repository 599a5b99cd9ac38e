"""The calls, tokens and time that a run has used so far."""

from collections.abc import Iterable
from dataclasses import dataclass

from agentkit.core import Event
from agentkit.core.log import Log
from agentkit.host.language import gettext


@dataclass
class Meter:
    """Running totals. A recorded reply counts the tokens and the time of its recording."""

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
                if reply.source == "recorded":
                    self.is_recorded = True
            elif entry.kind == "started":
                self.tools += 1
            elif entry.kind == "observation":
                self.seconds += entry.seconds
                # A watched program runs its own tools, so the log has no "started" for them.
                if entry.fields.get("by") == "the program":
                    self.tools += 1
        return self

    def __str__(self) -> str:
        totals = gettext(
            "Model calls {calls} · Tool calls {tools} · Tokens {tokens} · {seconds} s",
            calls=self.calls,
            tools=self.tools,
            tokens=f"{self.tokens:,}",
            seconds=f"{self.seconds:.1f}",
        )
        return f"{totals} {gettext('(as recorded)')}" if self.is_recorded else totals


def cost(log: Log) -> str:
    return str(Meter().add(list(log.entries)))
