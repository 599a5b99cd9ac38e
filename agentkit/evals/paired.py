"""The paired test: is one arm really better than another, or could the gap be chance?

Both arms ran the same cases, so each case is compared with itself, and it does not matter that
some cases are harder than others. The unit is the case, because its trials are not independent.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Phrase
from agentkit.evals.display import Table
from agentkit.evals.outcome import Outcome

SIGNIFICANCE = 0.05


def sign_flip_test(differences: Sequence[int]) -> float:
    """Return the exact two-sided p-value, given by how many trials one arm won each case.

    If the arms are equally good, each difference could as well have had the other sign. So count
    the choices of signs whose total is at least as far from 0 as the real one. With one trial of
    each case, this is McNemar's exact test.
    """
    ways_to_reach = Counter({0: 1})
    for difference in filter(None, differences):
        earlier, ways_to_reach = ways_to_reach, Counter()
        for total, ways in earlier.items():
            ways_to_reach[total + difference] += ways
            ways_to_reach[total - difference] += ways
    gap = abs(sum(differences))
    as_extreme = sum(ways for total, ways in ways_to_reach.items() if abs(total) >= gap)
    return as_extreme / ways_to_reach.total()


@dataclass(frozen=True)
class Pair:
    """Two arms on the same cases. The one with more right trials is named first."""

    first: str
    second: str
    wins: int  # the number of cases in which the first did better
    losses: int
    ties: int
    p_value: float

    @classmethod
    def of(cls, first: Sequence[Outcome], second: Sequence[Outcome]) -> "Pair":
        """Compare two arms' outcomes. A trial counts only if it was scored under both."""
        marks = {(outcome.case, outcome.trial): outcome.right for outcome in second}
        by_case = Counter[object]()
        for outcome in first:
            other = marks.get((outcome.case, outcome.trial))
            if outcome.right is not None and other is not None:
                by_case[outcome.case.repeat_of or outcome.case] += outcome.right - other
        if by_case.total() < 0:
            return cls.of(second, first)
        differences = list(by_case.values())
        wins = sum(difference > 0 for difference in differences)
        losses = sum(difference < 0 for difference in differences)
        ties = differences.count(0)
        return cls(first[0].arm, second[0].arm, wins, losses, ties, sign_flip_test(differences))

    @property
    def cases(self) -> int:
        return self.wins + self.losses + self.ties


def cases_needed(pair_count: int) -> int:
    """Return the fewest cases with which an arm that won all of them would pass the test."""
    cases = 1
    while sign_flip_test([1] * cases) >= SIGNIFICANCE / pair_count:
        cases += 1
    return cases


def has_enough_cases(pairs: Sequence[Pair]) -> bool:
    return any(pair.cases >= cases_needed(len(pairs)) for pair in pairs)


def pairs_table(pairs: Sequence[Pair]) -> Table:
    """Return a row for each pair, unless there are too few cases for the test to mean anything."""
    return [
        {
            "A": pair.first,
            "B": pair.second,
            Phrase("A did better"): pair.wins,
            Phrase("B did better"): pair.losses,
            Phrase("Tied"): pair.ties,
            "p": format_p(pair.p_value),
        }
        for pair in (pairs if has_enough_cases(pairs) else [])
    ]


def conclusions(pairs: Sequence[Pair]) -> list[str]:
    """Say in words what the paired tests show, and what they do not."""
    if not pairs:
        return []
    if not has_enough_cases(pairs):
        too_few = Phrase(
            "These are too few cases to tell which is better: with fewer than {needed}, even "
            "winning every case could be due to chance. This does not show that they are "
            "equal.",
            needed=cases_needed(len(pairs)),
        )
        return [too_few]

    threshold = SIGNIFICANCE / len(pairs)
    sentences: list[str] = [
        Phrase(
            "{first} is better than {second} on cases like these: if they were equally good, "
            "so large a gap would be unlikely (p = {p}).",
            first=pair.first,
            second=pair.second,
            p=format_p(pair.p_value),
        )
        for pair in pairs
        if pair.p_value < threshold
    ]
    if not sentences:
        sentences.append(
            Phrase(
                "These results do not show that one is better than another: any gap could be "
                "due to chance. Nor do they show that they are equal. More cases could settle it."
            )
        )
    elif len(sentences) < len(pairs):
        sentences.append(
            Phrase(
                "The other gaps could be due to chance. This does not show that those pairs are "
                "equal."
            )
        )
    if len(pairs) > 1:
        sentences.append(
            Phrase(
                "Each of the {count} tests is another chance of a false alarm, so a gap counts "
                "only if p is below 0.05 / {count} = {threshold} (the Bonferroni correction).",
                count=len(pairs),
                threshold=format_p(threshold),
            )
        )
    return sentences


def format_p(p_value: float) -> str:
    return f"{p_value:.3g}"
