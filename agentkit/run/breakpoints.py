"""A breakpoint says at which event a playing run should stop."""

from dataclasses import dataclass

from agentkit.core import Event
from agentkit.views import wording


@dataclass(frozen=True)
class Breakpoint:
    """A breakpoint as a person types it: `tool:NAME`, `error`, or any text that a card may hold."""

    typed: str = ""

    def is_hit_by(self, event: Event) -> bool:
        wanted = self.typed.strip().replace("：", ":")
        if wanted.lower() == "error":
            return event.kind == "error" or bool(event.fields.get("error"))
        kind, _, rest = wanted.partition(":")
        if kind.lower() == "tool" and rest:
            return event.kind == "action" and event.tool == rest.strip()
        text = rest if kind.lower() == "text" and rest else wanted
        body = wording.body(event).replace("：", ":")
        return bool(text) and text.strip().casefold() in body.casefold()
