"""Two ways to sum up the repeated trials of one case: pass@k and pass^k.

Both imagine drawing k of the trials that were run, in every possible way. That gives an unbiased
estimate. The obvious formula, (right / trials) ** k, does not: on average it is too high.
"""

from math import comb

from agentkit.core import Phrase


def pass_at_k(trials: int, right: int, k: int) -> float:
    """Estimate the chance that at least one of k trials is right (Chen et al., 2021)."""
    all_wrong = pass_hat_k(trials, trials - right, k)
    return 1 - all_wrong


def pass_hat_k(trials: int, right: int, k: int) -> float:
    """Estimate the chance that all of k trials are right (Yao et al., 2024)."""
    if not (1 <= k <= trials and 0 <= right <= trials):
        raise ValueError(Phrase("k must be from 1 to `trials`, and `right` from 0 to `trials`."))
    return comb(right, k) / comb(trials, k)
