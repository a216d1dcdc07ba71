"""How many pairs a real difference needs in order to come out significant."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from m2000.statistics.corrections import look_alphas

MOST_PAIRS = 1000
TRIALS = 4000

SPREAD = 6.5
"""The standard deviation of a pair's difference in the composite, as measured in `results/memory-sprint`."""

_SIMULATED_PAIRS = 24
_BLOCK = 250


@dataclass(frozen=True)
class Design:
    """A candidate is `difference` better on average, and its pairs scatter normally by `spread`.

    The other candidates are taken to be no better than the baseline, which is the worst case under Holm's rule.
    """

    difference: float
    spread: float
    alpha: float = 0.05
    candidates: int = 1

    def outcome(self, looks: Sequence[int]) -> tuple[float, float]:
        """The chance of a significant lead, and the mean number of pairs that are run. The simulation is seeded."""
        random = np.random.RandomState(0)
        first, sums, squares, drawn = np.empty((0, TRIALS)), np.zeros(TRIALS), np.zeros(TRIALS), 0
        found, pairs = np.zeros(TRIALS, bool), np.full(TRIALS, looks[-1])
        for look, alpha in zip(looks, look_alphas(looks, self.candidates, self.alpha), strict=True):
            while drawn < look:  # in blocks, so that memory does not grow with the pairs
                block = self.difference + self.spread * random.standard_normal((min(look - drawn, _BLOCK), TRIALS))
                first = np.concatenate([first, block[: _SIMULATED_PAIRS - len(first)]])
                sums, squares, drawn = sums + block.sum(axis=0), squares + (block**2).sum(axis=0), drawn + len(block)
            if look > _SIMULATED_PAIRS:
                now = _by_students_test(sums, squares, look, alpha / self.candidates) & ~found
            else:
                now = _by_permutations(first, alpha / self.candidates) & ~found
            found, pairs = found | now, np.where(now, look, pairs)
        return float(found.mean()), float(pairs.mean())

    def pairs_for(self, power: float) -> int | None:
        """The fewest pairs that have this power with one look; None beyond MOST_PAIRS."""
        counts = range(1, MOST_PAIRS + 1)
        first = bisect_left(counts, True, key=lambda pairs: self.outcome([pairs])[0] >= power)
        return counts[first] if first < len(counts) else None


def _by_students_test(sums: Any, squares: Any, pairs: int, alpha: float) -> Any:
    """Whether each trial is significant. With many pairs, this test agrees with the permutation test."""
    if not alpha:
        return np.zeros(TRIALS, bool)
    variances = np.maximum(squares - sums**2 / pairs, 0) / (pairs - 1)
    return sums / pairs > scipy.special.stdtrit(pairs - 1, 1 - alpha / 2) * np.sqrt(variances / pairs)


def _by_permutations(draws: Any, alpha: float) -> Any:
    """Whether each column is significant."""
    pairs = len(draws)
    numbers = np.arange(1, 2**pairs) if pairs <= 11 else np.random.RandomState(1).randint(1, 2**pairs, 2047)
    subsets = (numbers[:, None] >> np.arange(pairs) & 1).astype(np.float32)
    return 2 * (1 + (subsets @ draws.astype(np.float32) <= 0).sum(axis=0)) / (1 + len(subsets)) <= alpha + 1e-12
