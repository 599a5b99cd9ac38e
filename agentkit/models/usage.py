"""What a run has used: model calls, tokens, seconds and, if prices are given, money."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from agentkit.core import Event, Phrase, Reply
from agentkit.core.messages import text_in

CHARACTERS_PER_TOKEN = 4  # a rough figure for English, used only if the model gave no count
ANY_MODEL = "*"
OVER_BUDGET = ("max_calls", "max_tokens", "max_seconds", "max_cost")  # stop reasons


@dataclass(frozen=True)
class Prices:
    """What a million tokens cost, in any currency."""

    input: float
    output: float
    cached_input: float | None = None  # by default, the same as `input`

    def __post_init__(self) -> None:
        for name, price in vars(self).items():
            if not (name == "cached_input" and price is None):
                check_amount(name, price)

    def cost_of(self, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> float:
        cached_price = self.input if self.cached_input is None else self.cached_input
        reading = (prompt_tokens - cached_tokens) * self.input + cached_tokens * cached_price
        return (reading + completion_tokens * self.output) / 1_000_000


@dataclass
class Usage:
    """Running totals. A recorded reply counts the tokens and the time of its recording."""

    calls: int = 0  # the model's replies
    tool_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0  # the times of all calls added up, even of those that ran side by side
    cost: float | None = None  # None unless every model that replied has a price
    is_estimate: bool = False  # a model gave no count of its tokens
    cached_tokens: int = field(default=0, repr=False)  # these are a part of `prompt_tokens`
    is_recorded: bool = field(default=False, repr=False)
    is_from_a_log: bool = field(default=False, repr=False)  # a log gives no tokens or times
    prices: Mapping[str, Prices] = field(default_factory=dict, repr=False)  # by a model's name
    models_without_prices: set[str] = field(default_factory=set, repr=False)

    def __post_init__(self) -> None:
        if self.prices and self.cost is None:
            self.cost = 0.0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def add(self, entries: Iterable[Event]) -> "Usage":
        """Add these entries of a log to the totals, and return self."""
        for entry in entries:
            if entry.kind == "reply" and entry.reply:
                self._add_reply(entry.reply)
            elif entry.kind == "started" or (entry.kind == "action" and self.is_from_a_log):
                self.tool_calls += 1
            elif entry.kind == "observation":
                self.seconds += entry.seconds
                # A watched program runs its own tools, so the log has no "started" for them.
                if entry.fields.get("by") == "the program":
                    self.tool_calls += 1
        return self

    def _add_reply(self, reply: Reply) -> None:
        self.calls += 1
        self.seconds += reply.seconds
        self.is_from_a_log = self.is_from_a_log or reply.source == "log"
        if reply.source in ("person", "log"):
            return
        self.is_recorded = self.is_recorded or reply.source == "recorded"
        read, written = reply.prompt_tokens, reply.completion_tokens
        if not (read or written):  # with a count of 0, no budget would ever be reached
            read, written = _estimate_tokens(reply)
            self.is_estimate = True
        self.prompt_tokens += read
        self.completion_tokens += written
        self.cached_tokens += reply.cached_tokens
        prices = self.prices.get(reply.model) or self.prices.get(ANY_MODEL)
        if prices is None:
            self.models_without_prices.add(reply.model)
            self.cost = None
        elif self.cost is not None:
            self.cost += prices.cost_of(read, written, reply.cached_tokens)


def check_amount(name: str, amount: object) -> None:
    """Raise a ValueError unless a price or a limit is a number that is not negative."""
    is_a_number = isinstance(amount, int | float) and not isinstance(amount, bool)
    if not (is_a_number and 0 <= amount < math.inf):  # type: ignore[operator]
        raise ValueError(
            Phrase(
                "{name} must be a number that is 0 or more, not {value}.",
                name=name,
                value=repr(amount),
            )
        )


def format_amount(amount: float) -> str:
    """Write 12345 as 12,345, and 0.000123456 as 0.0001235."""
    decimals = 2 if amount >= 1 else 7
    return f"{amount:,.{decimals}f}".rstrip("0").rstrip(".")


def _estimate_tokens(reply: Reply) -> tuple[int, int]:
    request = reply.request
    read = [*map(text_in, request.messages), *map(json.dumps, request.tools)]
    read += [str(message.get("tool_calls", "")) for message in request.messages]
    written = [reply.reasoning, reply.text, *(str(call.content()) for call in reply.calls)]
    return _tokens_in(read), _tokens_in(written)


def _tokens_in(texts: list[str]) -> int:
    # Count bytes, because a Chinese character has three of them and is most of a token.
    size = sum(len(text.encode("utf-8", "replace")) for text in texts)
    return math.ceil(size / CHARACTERS_PER_TOKEN)
