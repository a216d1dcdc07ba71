"""The paired tests, and the shares of alpha that looks and lanes get.

The permutation test asks how often the differences would add up to so much if each one's sign were drawn by lot. It is
exact whenever the two lanes are interchangeable, however skewed or tied the scores are.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

EXACT_PAIRS = 20
SAMPLED_SUBSETS = 2**14 - 1
# A look gets more than its even share if it needs that to be able to succeed, up to this part of what is left.
MOST_OF_WHAT_IS_LEFT = 0.7


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value. Ties say nothing, and are left out."""
    return min(1.0, 2 * float(scipy.special.bdtr(min(wins, losses), wins + losses, 0.5))) if wins != losses else 1.0


class Permutations:
    """Flipping the signs of some differences lowers the sum exactly if their mean is positive.

    So the means of all subsets give both the test and its interval (Hartigan, 1969). Above `EXACT_PAIRS`, a fixed
    random sample of the subsets stands in for them, which keeps the level.
    """

    def __init__(self, differences: Sequence[float]) -> None:
        self._means = subset_means(np.array(differences, float)).round(9)

    @property
    def p(self) -> float:
        """Two-sided."""
        rarer = min(int((self._means <= 0).sum()), int((self._means >= 0).sum()))
        return min(1.0, 2 * (1 + rarer) / (1 + len(self._means)))

    def interval(self, alpha: float) -> list[float] | None:
        """The shifts that the test would not reject. None if it could reject none."""
        if not (outside := int(alpha / 2 * (1 + len(self._means)) + 1e-9)):
            return None
        ends = np.partition(self._means, [outside - 1, -outside])
        return [float(ends[outside - 1]), float(ends[-outside])]


def subset_means(values: NDArray[Any]) -> NDArray[Any]:
    if len(values) > EXACT_PAIRS:
        random = np.random.RandomState(0)  # the generator whose stream never changes
        sums, sizes = np.zeros(SAMPLED_SUBSETS), np.zeros(SAMPLED_SUBSETS)
        for block in np.array_split(values, len(values) // 256 + 1):
            packed = np.frombuffer(random.bytes(SAMPLED_SUBSETS * 32), np.uint8).reshape(SAMPLED_SUBSETS, 32)
            chosen = np.unpackbits(packed, axis=1, count=len(block))
            sums, sizes = sums + chosen @ block, sizes + chosen.sum(axis=1)
        return sums[sizes > 0] / sizes[sizes > 0]
    sums, sizes = np.zeros(1), np.zeros(1)
    for value in values:
        sums, sizes = np.concatenate([sums, sums + value]), np.concatenate([sizes, sizes + 1])
    return sums[1:] / sizes[1:]


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, least = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = least = min(1.0, max(least, (len(p_values) - rank) * p_values[index]))
    return adjusted


def least_p(pairs: int, candidates: int) -> float:
    """The smallest adjusted p that so many pairs can give."""
    return candidates * 2 / (2**pairs if pairs <= EXACT_PAIRS else SAMPLED_SUBSETS + 1)


def look_alphas(looks: Sequence[int], candidates: int, alpha: float) -> list[float]:
    """They add up to `alpha`. A look that could never succeed gets nothing."""
    shares = list[float]()
    for index, pairs in enumerate(looks[:-1]):
        left, needed = alpha - sum(shares), least_p(pairs, candidates)
        shares.append(max(left / (len(looks) - index), needed) if needed <= MOST_OF_WHAT_IS_LEFT * left else 0)
    return [*shares, alpha - sum(shares)]
