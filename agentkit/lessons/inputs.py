"""Choose the inputs of a check's trials, so that every case which its author listed is tried."""

import string
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

MAX_RANGE = 50  # A longer range is not a list of cases, so some of its values are drawn at random.
DRAWS = 3  # from such a range
INCREASES = (1, 7, 20)  # for a whole number whose other values the check does not list

# For each call of `vary` in a trial, the position of its case, or None for the value that is shown.
Choices = dict[Hashable, int | None]


@dataclass
class _Call:
    """One call of `vary`, which comes again in later trials."""

    untried: list[int]  # the positions of the cases that it has not returned yet
    route: Choices  # what the calls before it returned, in the trial that first reached it


class Inputs:
    """The values that `vary` returns. Only nonsense words and long ranges depend on the seed."""

    def __init__(self, seed: int) -> None:
        self.is_first_trial = True
        self._rng = Random(seed)
        self._order = Random(0)
        self._calls: dict[Hashable, _Call] = {}
        self._counts: Counter[Hashable] = Counter()  # of this trial's calls from each place
        self._choices: Choices = {}  # those of this trial so far
        self._route: Choices = {}  # those that this trial must repeat

    def trials(self) -> Iterator[None]:
        """Yield once for each trial, until every case has had its turn."""
        yield
        self.is_first_trial = False
        while waiting := [key for key, call in self._calls.items() if call.untried]:
            key = waiting[0]
            call = self._calls[key]
            # A call under an `if` may be passed by. Then repeat the choices that once led to it.
            needs_its_route = key not in self._choices or self._route is call.route
            self._begin_trial(call.route if needs_its_route else {})
            yield
            if needs_its_route and key not in self._choices:
                call.untried.clear()  # Something other than `vary` decides whether it is reached.

    def _begin_trial(self, route: Choices) -> None:
        self._route = route
        self._choices = {}
        self._counts.clear()

    def choose(self, shown: Any, others: Sequence[Any], place: Hashable) -> Any:
        """Return this trial's value for the call of `vary` at this place in the check."""
        cases = self._cases(shown, others)
        self._counts[place] += 1  # In a loop, each turn goes through all the cases by itself.
        key = (place, self._counts[place], len(cases))
        position = self._choices[key] = self._choose_position(key, len(cases))
        return shown if position is None else cases[position]

    def _cases(self, shown: Any, others: Sequence[Any]) -> Sequence[Any]:
        if isinstance(others, range) and len(others) > MAX_RANGE:
            return self._rng.choices(others, k=DRAWS)
        if len(others) > 0:
            return others
        if isinstance(shown, str):
            return ["".join(self._rng.choices(string.ascii_lowercase, k=8))]
        return [shown + increase for increase in INCREASES]

    def _choose_position(self, key: Hashable, count: int) -> int | None:
        if key not in self._calls:
            # Shuffling keeps two lists from always moving in step.
            self._calls[key] = _Call(self._order.sample(range(count), count), dict(self._choices))
        if self.is_first_trial:
            return None
        if key in self._route:
            return self._route[key]
        untried = self._calls[key].untried
        return untried.pop() if untried else self._order.randrange(count)
