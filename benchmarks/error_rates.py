"""Simulate evaluations, and count how often the paired test and the 95% interval are wrong.

Both arms are equally good: each gets its own chance of being right on each case, drawn from
Beta(0.5, 0.5), so that most cases are either easy or hard for it. The true accuracy is 50%.
"""

from random import Random
from statistics import fmean

from agentkit.evals import sign_flip_test
from agentkit.evals.report import Score

EVALUATIONS = 4000


def simulated_arm(cases: int, trials: int, rng: Random) -> list[list[bool]]:
    chances = [rng.betavariate(0.5, 0.5) for _ in range(cases)]
    return [[rng.random() < chance for _ in range(trials)] for chance in chances]


def mistakes(first: list[list[bool]], second: list[list[bool]]) -> tuple[bool, bool]:
    """Say whether the test finds a difference, and whether the interval misses the truth."""
    differences = [sum(one) - sum(other) for one, other in zip(first, second, strict=True)]
    low, high = Score([(len(case), sum(case)) for case in first], 0, 0, 0).interval
    return sign_flip_test(differences) < 0.05, not low <= 0.5 <= high


def main() -> None:
    rng = Random(0)
    for cases, trials in [(30, 1), (10, 5), (50, 4)]:
        rows = []
        for _ in range(EVALUATIONS):
            arms = [simulated_arm(cases, trials, rng) for _ in range(2)]
            trials_as_cases = [[[mark] for case in arm for mark in case] for arm in arms]
            rows.append(mistakes(*arms) + mistakes(*trials_as_cases))
        rates = [f"{fmean(column):.1%}" for column in zip(*rows, strict=True)]
        print(f"{cases} cases, {trials} trials: by case {rates[:2]}, by trial {rates[2:]}")


if __name__ == "__main__":
    main()
