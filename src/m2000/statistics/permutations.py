"""The paired permutation test and its interval.

It asks how often the differences would add up to so much if each one's sign were drawn by lot. It is exact whenever
the two lanes are interchangeable, however skewed or tied the scores are.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXACT_PAIRS = 20
SAMPLED_SUBSETS = 2**14 - 1


class Permutations:
    """Flipping the signs of some differences lowers the sum exactly if their mean is positive.

    So the means of all subsets give both the test and its interval (Hartigan, 1969). Above `EXACT_PAIRS`, a fixed
    random sample of the subsets stands in for them, which keeps the level.
    """

    def __init__(self, differences: Sequence[float]) -> None:
        self._means = subset_means(np.array(differences, float)).round(9)

    @property
    def p(self) -> float:
        """The two-sided p-value."""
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
