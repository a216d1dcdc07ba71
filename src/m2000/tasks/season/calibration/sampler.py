"""The quirks that the grammar allows for one kind of object, and drawing likely sets of them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m2000.conductor.variant import Variant
from m2000.tasks.season.dice import Dice
from m2000.tasks.season.game.quirks import CONDITIONS, EFFECTS, Meeting
from m2000.tasks.season.quirk_generator import all_meetings, condition_sets, depths

Array = NDArray[Any]

CHAINS = 48
NONE = len(EFFECTS)
"""The label of a meeting to which no quirk applies."""

_BLOCK = 50
_RESTART_SHARE = 0.25
# Quirks are drawn one by one, so wide ones are likelier than they would be if all were drawn at once until they fit.
_WIDTH_POWER = 0.3


@lru_cache(maxsize=50_000)
def _truths(meeting: Meeting) -> bytes:
    return bytes([*(condition.holds(meeting) for condition in CONDITIONS), True])


class Grammar:
    """Every set of conditions that a quirk may have, and how likely each is before any evidence."""

    def __init__(self, depth: int) -> None:
        sets = [each for size in range(1, depth + 1) for each in condition_sets(size)]
        padding = -len(sets) % _BLOCK
        self.sets = [*sets, *sets[:1] * padding]
        places = {condition: index for index, condition in enumerate(CONDITIONS)}
        self._places = np.array([[*map(places.get, each), *[len(CONDITIONS)] * (3 - len(each))] for each in self.sets])
        cases = self.applying(all_meetings())
        self.typical = cases[:, Dice(Variant("typical")).shuffled(range(cases.shape[1]))[:500]]
        weights = [depths(depth).count(len(each)) / len(condition_sets(len(each))) for each in sets]
        self.prior = np.array([*weights, *[0] * padding], np.float32) * cases.mean(axis=1) ** _WIDTH_POWER
        self.prior /= self.prior.sum()
        # The last row is that of a quirk that is not chosen yet.
        self.apart = np.vstack([cases @ cases.T == 0, np.ones(len(self.sets), bool)])

    def applying(self, meetings: Sequence[Meeting]) -> Array:
        """For each set and each meeting, 1 if the set holds."""
        truths = np.frombuffer(b"".join(map(_truths, meetings)), bool).reshape(len(meetings), len(CONDITIONS) + 1).T
        first, second, third = (truths[column] for column in self._places.T)
        return np.asarray(first & second & third, np.float32)


grammar_of = cache(Grammar)


class Sampler:
    """Gibbs sampling, in many chains at once. No two quirks of a chain overlap, or have one effect."""

    def __init__(self, grammar: Grammar, count: int) -> None:
        self._apart, self._random = grammar.apart, np.random.RandomState(0)  # the one whose stream never changes
        self._sets, self._effects = np.full((count, CHAINS), -1), np.full((count, CHAINS), NONE)

    def chances(self, weights: Array, sweeps: int) -> Array:
        """For each effect and each set of conditions: from its weight alone to the chance that it is a quirk."""
        restarted = self._random.random_sample(self._sets.shape) < _RESTART_SHARE
        self._sets[restarted], self._effects[restarted] = -1, NONE
        slots = range(len(self._sets))
        for slot in slots:
            self._redraw(slot, weights)
        shares = sum(free.T @ fits for free, fits in (self._redraw(slot, weights) for slot in [*slots] * sweeps))
        return np.asarray(weights * shares / (CHAINS * sweeps))

    def _redraw(self, slot: int, weights: Array) -> tuple[Array, Array]:
        """Returns, for each chain, the effects that were free, over the total weight, and the sets that fitted."""
        chains, free = np.arange(CHAINS), np.ones((CHAINS, NONE + 1), np.float32)
        self._sets[slot], self._effects[slot] = -1, NONE
        free[chains, self._effects] = 0
        free, fits = free[:, :NONE], self._apart[self._sets].all(axis=0).astype(np.float32)
        blocks = ((free @ weights) * fits).reshape(CHAINS, -1, _BLOCK)
        sums = blocks @ np.ones(_BLOCK, np.float32)
        block, totals = self._draw(sums), sums.sum(axis=1)
        chosen, has_room = block * _BLOCK + self._draw(blocks[chains, block]), totals > 0
        self._sets[slot, has_room] = chosen[has_room]
        self._effects[slot, has_room] = self._draw(weights[:, chosen].T * free)[has_room]
        return free / np.where(has_room, totals, np.inf)[:, None], fits

    def _draw(self, weights: Array) -> Array:
        """An index for each row."""
        sums = weights.cumsum(axis=1, dtype=np.float64)
        return np.asarray((sums < self._random.random_sample((CHAINS, 1)) * sums[:, -1:]).sum(axis=1))
