"""Choose the inputs of a check's trials, so that every case which its author listed is tried."""

import string
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

MIN_TRIALS = 3  # with other inputs, after the trial with those that the exercise shows
MAX_RANGE = 50  # A longer range is not a list of cases, so its values are drawn at random.
INCREASES = (1, 2, 7, 20)  # for a whole number whose other values the check does not list


class Inputs:
    """The values that `vary` returns. Only nonsense words and long ranges depend on `rng`."""

    def __init__(self, rng: Random) -> None:
        self.is_first_trial = True
        self._rng = rng
        self._order = Random(0)
        self._calls: Counter[Hashable] = Counter()  # in this trial, from each place in the check
        self._upcoming: dict[Hashable, list[int]] = {}  # for each call, the positions of its cases
        self._untried: set[tuple[Hashable, int]] = set()
        self._longest_list = 0
        self._has_varied = False
        self._trials_without_news = 0

    def trials(self) -> Iterator[int]:
        """Yield the number of each trial, until every case has had its turn."""
        yield 0
        self.is_first_trial = False
        number = 0
        while self._has_varied and (number < MIN_TRIALS or self._can_reach_more_cases()):
            number += 1
            self._calls.clear()
            self._trials_without_news += 1
            yield number

    def choose(self, shown: Any, others: Sequence[Any], place: Hashable) -> Any:
        self._has_varied = True
        if self.is_first_trial:
            return shown
        if isinstance(others, range) and len(others) > MAX_RANGE:
            return self._rng.choice(others)
        if not others and isinstance(shown, str):
            return "".join(self._rng.choices(string.ascii_lowercase, k=8))
        cases = others or [shown + increase for increase in INCREASES]
        self._calls[place] += 1
        return cases[self._next_position((place, self._calls[place], len(cases)), len(cases))]

    def _next_position(self, call: Hashable, count: int) -> int:
        if call not in self._upcoming:
            self._untried.update((call, position) for position in range(count))
            self._longest_list = max(self._longest_list, count)
        if not self._upcoming.get(call):  # Shuffling keeps two lists from always moving in step.
            self._upcoming[call] = self._order.sample(range(count), count)
        position = self._upcoming[call].pop()
        if (call, position) in self._untried:
            self._untried.remove((call, position))
            self._trials_without_news = 0
        return position

    def _can_reach_more_cases(self) -> bool:
        # A call of `vary` inside an `if` may be reached in only a few trials, or never again.
        return bool(self._untried) and self._trials_without_news <= self._longest_list**2
