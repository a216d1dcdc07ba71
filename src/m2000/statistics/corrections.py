"""The sign test, and the shares of alpha that looks and lanes get."""

from collections.abc import Sequence

import scipy

from m2000.statistics.permutations import EXACT_PAIRS, SAMPLED_SUBSETS

# A look gets more than its even share if it needs that to be able to succeed, up to this part of what is left.
MOST_OF_WHAT_IS_LEFT = 0.7


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value. Ties say nothing, and are left out."""
    return min(1.0, 2 * float(scipy.special.bdtr(min(wins, losses), wins + losses, 0.5))) if wins != losses else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, least = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = least = min(1.0, max(least, (len(p_values) - rank) * p_values[index]))
    return adjusted


def least_p(pairs: int, candidates: int) -> float:
    """The smallest adjusted p that so many pairs can give."""
    return candidates * 2 / (2**pairs if pairs <= EXACT_PAIRS else SAMPLED_SUBSETS + 1)


def look_alphas(looks: Sequence[int], candidates: int, alpha: float) -> list[float]:
    """Each look's share of `alpha`. A look that could never succeed gets nothing."""
    shares = list[float]()
    for index, pairs in enumerate(looks[:-1]):
        left, needed = alpha - sum(shares), least_p(pairs, candidates)
        shares.append(max(left / (len(looks) - index), needed) if needed <= MOST_OF_WHAT_IS_LEFT * left else 0)
    return [*shares, alpha - sum(shares)]
