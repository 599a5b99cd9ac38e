"""A budget stops a run before its next model call, once the run has used a given amount."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.core.errors import RunError
from agentkit.core.log import Log
from agentkit.host.textfiles import FileError
from agentkit.models.usage import ANY_MODEL, Prices, Usage, check_amount, format_amount
from agentkit.storage.saved_run import SavedRun

PriceList = Prices | Mapping[str, Prices]  # the same for every model, or by a model's name

HOW_TO_WRITE_THEM = Phrase(
    "Write a budget as Budget(calls=10), and prices as Prices(input=0.5, output=2)."
)
USED_UP = {
    "calls": Phrase("The budget of model calls is used up: {used} of {limit}."),
    "tokens": Phrase("The budget of tokens is used up: {used} of {limit}."),
    "seconds": Phrase("The budget of seconds is used up: {used} of {limit}."),
    "cost": Phrase("The budget of money is used up: {used} of {limit}."),
}


@dataclass(frozen=True)
class Budget:
    """The most that a whole run may use. A limit of None or `math.inf` does not apply."""

    calls: int | None = None
    tokens: int | None = None
    seconds: float | None = None
    cost: float | None = None  # in the currency of the run's prices

    def __post_init__(self) -> None:
        for name, limit in self.limits.items():
            check_amount(name, limit)

    @property
    def limits(self) -> dict[str, float]:
        return {name: limit for name, limit in vars(self).items() if limit not in (None, math.inf)}

    def updated_with(self, other: "Budget") -> "Budget":
        """Take each limit that the other budget gives, and keep the rest."""
        given = {name: limit for name, limit in vars(other).items() if limit is not None}
        return replace(self, **given)

    def doubled(self, usage: Usage) -> "Budget":
        """Return a budget that allows twice the use so far, for each limit that is reached."""
        used = {name: getattr(usage, name) or 0 for name in self.limits}
        reached = [name for name, limit in self.limits.items() if used[name] >= limit]
        return replace(self, **{name: 2 * used[name] or 1 for name in reached})

    def reason_to_stop(self, usage: Usage, calls_in_progress: int = 0) -> RunError | None:
        """Return an error if the run may not call the model again."""
        for name, limit in self.limits.items():
            used = getattr(usage, name)
            if used is None:
                return _no_price(usage)
            if name == "calls":
                used += calls_in_progress  # or parallel branches would all pass this check at once
            if used >= limit:
                text = Phrase(USED_UP[name], used=format_amount(used), limit=format_amount(limit))
                return RunError(text, f"max_{name}")
        return None


class Spending:
    """A run's budget and prices. Both may be replaced while the run is stopped."""

    def __init__(self, budget: Budget | None = None, prices: PriceList | None = None) -> None:
        self.budget = Budget()
        self.prices: dict[str, Prices] = {}
        self.change(budget, prices)

    def change(self, budget: Budget | None, prices: PriceList | None) -> None:
        """Update the budget, replace the prices, or do both."""
        if not (is_a_budget(budget) and is_a_price_list(prices)):
            raise TypeError(HOW_TO_WRITE_THEM)
        budget = self.budget.updated_with(budget) if budget else self.budget
        if prices is None:
            prices = self.prices
        if "cost" in budget.limits and not prices:
            raise ValueError(Phrase("A budget in money needs the prices of the model's tokens."))
        self.budget = budget
        self.prices = {ANY_MODEL: prices} if isinstance(prices, Prices) else dict(prices)
        self._usage = Usage(prices=self.prices)
        self._entries_counted = 0

    def reason_to_stop(self, log: Log, calls_in_progress: int) -> RunError | None:
        if not self.budget.limits:
            return None
        self._usage.add(log.entries[self._entries_counted :])
        self._entries_counted = len(log.entries)
        return self.budget.reason_to_stop(self._usage, calls_in_progress)

    def to_json(self) -> Json:
        prices = {
            model: {name: price for name, price in vars(each).items() if price is not None}
            for model, each in self.prices.items()
        }
        return {"budget": self.budget.limits, "prices": prices}

    @classmethod
    def from_saved(cls, saved: SavedRun) -> "Spending":
        try:
            prices = {model: Prices(**each) for model, each in saved.prices.items()}
            return cls(Budget(**saved.budget), prices)
        except (TypeError, ValueError) as error:
            raise FileError(
                Phrase("The saved budget or prices are damaged: {cause}", cause=error)
            ) from None


def split_spending(
    budget: Any, prices: Any, options: Json
) -> tuple[Budget | None, PriceList | None, Json]:
    """Move a `budget` or `prices` of another type to the options, since it is the pattern's own."""
    if not is_a_budget(budget):
        budget, options = None, options | {"budget": budget}
    if not is_a_price_list(prices):
        prices, options = None, options | {"prices": prices}
    return budget, prices, options


def is_a_budget(value: object) -> bool:
    return isinstance(value, Budget | None)


def is_a_price_list(value: object) -> bool:
    if isinstance(value, Mapping):
        return all(isinstance(each, Prices) for each in value.values())
    return isinstance(value, Prices | None)


def _no_price(usage: Usage) -> RunError:
    text = Phrase(
        "The run has a budget in money, but its prices do not include the model {names}.",
        names=", ".join(map(repr, sorted(usage.models_without_prices))),
    )
    return RunError(text, "no_price")
