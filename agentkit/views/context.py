"""A bar for each request, which shows what filled the model's context."""

import json
import re
from collections import Counter
from dataclasses import dataclass

from agentkit.core import Message, Phrase, Reply
from agentkit.core.messages import text_in
from agentkit.host.language import translate
from agentkit.models.usage import CHARACTERS_PER_TOKEN
from agentkit.views.markup import MUTED, escape, muted
from agentkit.views.wording import message_text

INSTRUCTIONS = Phrase("instructions")
TOOLS = Phrase("tools")
USER_TURNS = Phrase("user's turns")
MODEL_TURNS = Phrase("model's turns")
RESULTS = Phrase("results")
COLOURS = {
    INSTRUCTIONS: "#808a99",
    TOOLS: "#2b7de9",
    USER_TURNS: "#d97706",
    MODEL_TURNS: "#7c5cd6",
    RESULTS: "#12917e",
}
PART_FOR_ROLE = {"user": USER_TURNS, "assistant": MODEL_TURNS, "tool": RESULTS}
# Some patterns pass a tool's result to the model as a user's message that begins like this.
_RESULT_AS_TEXT = re.compile(r"(Call id: \S+\s+)?(Observation|Error):")


@dataclass(frozen=True)
class ContextUsage:
    """The tokens of one request, and how many of them each part of the request took.

    The total is the model's own count. The parts are estimates, in proportion to their characters.
    """

    seq: int  # of the first event that came from the request
    tokens: int
    is_counted: bool  # False if the total is an estimate too
    parts: dict[Phrase, int]

    @classmethod
    def of(cls, seq: int, reply: Reply) -> "ContextUsage":
        sizes = Counter[Phrase]()
        for message in reply.request.messages:
            sizes[_part_of(message)] += len(message_text(message))
        for tool in reply.request.tools:
            sizes[TOOLS] += len(json.dumps(tool, ensure_ascii=False))
        characters = max(sizes.total(), 1)
        tokens = reply.prompt_tokens or characters // CHARACTERS_PER_TOKEN
        parts = {name: round(tokens * sizes[name] / characters) for name in COLOURS if sizes[name]}
        return cls(seq, tokens, bool(reply.prompt_tokens), parts)

    def __str__(self) -> str:
        parts = ", ".join(f"{translate(name)} ≈{tokens:,}" for name, tokens in self.parts.items())
        return f"{self.seq}. {self.total} ({parts})"

    @property
    def total(self) -> str:
        return f"{self.tokens:,}" if self.is_counted else f"≈{self.tokens:,}"


class ContextBars(list[ContextUsage]):
    def __repr__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_html_(self) -> str:
        longest = max((usage.tokens for usage in self), default=0) or 1
        legend = " ".join(
            f'<span style="white-space:nowrap"><span style="color:{colour}">■</span> '
            f"{muted(translate(name))}</span>"
            for name, colour in COLOURS.items()
            if any(name in usage.parts for usage in self)
        )
        bars = "".join(_bar(usage, longest) for usage in self)
        return f'<div class="ak-context" style="max-width:40em">{bars}{legend}</div>'


def _bar(usage: ContextUsage, longest: int) -> str:
    pieces = "".join(
        f'<div style="width:{tokens / longest:.1%};background:{COLOURS[name]}"></div>'
        for name, tokens in usage.parts.items()
    )
    label = escape(usage)
    return (
        f'<div role="img" aria-label="{label}" title="{label}" '
        'style="display:flex;gap:6px;align-items:center;line-height:1.2">'
        f'<span style="{MUTED};min-width:1.6em">{usage.seq}.</span>'
        f'<div style="display:flex;flex:1;height:.7em">{pieces}</div>'
        f'<span style="{MUTED};min-width:3em;text-align:right">{usage.total}</span></div>'
    )


def _part_of(message: Message) -> Phrase:
    if _RESULT_AS_TEXT.match(text_in(message)):
        return RESULTS
    return PART_FOR_ROLE.get(message["role"], INSTRUCTIONS)
