"""What fills the model's context: a bar for each request."""

import json
import re
from collections import Counter
from dataclasses import dataclass

from agentkit.core import Message, Reply
from agentkit.core.messages import text_in
from agentkit.host.language import gettext
from agentkit.views.markup import MUTED, escape, muted
from agentkit.views.wording import message_text

COLOURS = {
    "instructions": "#808a99",
    "tools": "#2b7de9",
    "user's turns": "#d97706",
    "model's turns": "#7c5cd6",
    "results": "#12917e",
}
CHARACTERS_PER_TOKEN = 4  # in English, roughly; used only where the model gave no count


@dataclass(frozen=True)
class Filling:
    """The total is the model's own count. It is shared out by characters, which is an estimate."""

    seq: int  # of the first event that came of the request
    tokens: int
    is_counted: bool
    parts: dict[str, int]

    @classmethod
    def of(cls, seq: int, reply: Reply) -> "Filling":
        sizes = Counter[str]()
        for message in reply.request.messages:
            sizes[_part_of(message)] += len(message_text(message))
        sizes["tools"] = sum(len(json.dumps(t, ensure_ascii=False)) for t in reply.request.tools)
        characters = max(sizes.total(), 1)
        tokens = reply.prompt_tokens or characters // CHARACTERS_PER_TOKEN
        parts = {name: round(tokens * sizes[name] / characters) for name in COLOURS if sizes[name]}
        return cls(seq, tokens, bool(reply.prompt_tokens), parts)

    def __str__(self) -> str:
        parts = ", ".join(f"{gettext(name)} ≈{tokens:,}" for name, tokens in self.parts.items())
        return f"{self.seq}. {self.total} ({parts})"

    @property
    def total(self) -> str:
        return f"{'' if self.is_counted else '≈'}{self.tokens:,}"


class ContextBars(list[Filling]):
    def __repr__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_html_(self) -> str:
        longest = max([1, *(filling.tokens for filling in self)])
        legend = " ".join(
            f'<span style="white-space:nowrap"><span style="color:{colour}">■</span> '
            f"{muted(gettext(name))}</span>"
            for name, colour in COLOURS.items()
            if any(name in filling.parts for filling in self)
        )
        bars = "".join(_bar(filling, longest) for filling in self)
        return f'<div class="ak-context" style="max-width:40em">{bars}{legend}</div>'


def _bar(filling: Filling, longest: int) -> str:
    pieces = "".join(
        f'<div style="width:{tokens / longest:.1%};background:{COLOURS[name]}"></div>'
        for name, tokens in filling.parts.items()
    )
    label = escape(filling)
    return (
        f'<div role="img" aria-label="{label}" title="{label}" '
        'style="display:flex;gap:6px;align-items:center;line-height:1.2">'
        f'<span style="{MUTED};min-width:1.6em">{filling.seq}.</span>'
        f'<div style="display:flex;flex:1;height:.7em">{pieces}</div>'
        f'<span style="{MUTED};min-width:3em;text-align:right">{filling.total}</span></div>'
    )


def _part_of(message: Message) -> str:
    if re.match(
        r"(Call id: \S+\s+)?(Observation|Error):", text_in(message)
    ):  # a result, passed as text
        return "results"
    roles = {"user": "user's turns", "assistant": "model's turns", "tool": "results"}
    return roles.get(message["role"], "instructions")
