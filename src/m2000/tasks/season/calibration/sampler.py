"""Drawing likely theories of one kind's quirks, by Gibbs sampling with population annealing."""

from itertools import pairwise

import numpy as np

from m2000.tasks.season.calibration.grammar import NONE, Array, Grammar
from m2000.tasks.season.calibration.likelihood import Likelihood

THEORIES = 56
POWERS = np.geomspace(0.3, 2, 16, dtype=np.float32)
"""The likelihood is raised to each of these in turn, for one sweep over all quirks."""
LAST_SWEEPS = 3

_EMPTY_SLOT_COST = 3


class Sampler:
    """No two quirks of a theory overlap, or have one effect. A slot that finds no room stays empty for that sweep."""

    def __init__(self, grammar: Grammar, count: int, prior: Array, likelihood: Likelihood) -> None:
        self._apart, self._prior, self._likelihood = grammar.apart, prior.T.copy(), likelihood
        self._random = np.random.RandomState(0)  # the one whose stream never changes
        self._sets, self._effects = np.full((count, THEORIES), -1), np.full((count, THEORIES), NONE)

    def chances(self) -> Array:
        """For each effect and each set of conditions, the chance that it is a quirk."""
        slots, found = range(len(self._sets)), np.zeros_like(self._prior)
        for slot in slots:
            self._redraw(slot, 0)
        for before, power in pairwise([0, *POWERS]):
            self._select(power - before)
            for slot in slots:
                self._redraw(slot, power)
        for slot in [*slots] * LAST_SWEEPS:
            np.add.at(found, *self._redraw(slot, POWERS[-1]))
        return np.asarray(found.T / (THEORIES * LAST_SWEEPS))

    def _select(self, power: float) -> None:
        """Likelier theories take the places of others."""
        logs = power * self._likelihood.logs(self._sets, self._effects)
        logs = logs - _EMPTY_SLOT_COST * (self._sets < 0).sum(axis=0)
        sums = np.exp(logs - logs.max()).cumsum()
        kept = sums.searchsorted((np.arange(THEORIES) + self._random.random_sample()) / THEORIES * sums[-1])
        self._sets, self._effects = self._sets[:, kept], self._effects[:, kept]

    def _redraw(self, slot: int, power: float) -> tuple[Array, Array]:
        """Returns the sets that fitted into some theory, and the chance that each had there with each effect."""
        self._sets[slot], self._effects[slot] = -1, NONE
        free = np.ones((THEORIES, NONE + 1), np.float32)
        free[np.arange(THEORIES), self._effects] = 0
        theories, sets = self._apart[self._sets].all(axis=0).nonzero()
        roomy, starts, place = np.unique(theories, return_index=True, return_inverse=True)
        weights = self._prior[sets] * free[theories, :NONE]
        if power:
            logs = self._likelihood.logs_with(self._sets, self._effects, theories, sets)
            logs -= np.maximum.reduceat(logs.ravel(), starts * NONE)[place, None]
            weights *= np.exp(np.maximum(power * logs, -50))
        by_set = weights @ np.ones(NONE, np.float32)
        totals = np.bincount(place, by_set)[place]
        chosen = (by_set / totals).cumsum().searchsorted(np.arange(len(roomy)) + self._uniform(len(roomy)))
        sums = weights[chosen].cumsum(axis=1, dtype=np.float64)
        self._sets[slot, roomy] = sets[chosen]
        self._effects[slot, roomy] = (sums < self._uniform(len(roomy))[:, None] * sums[:, -1:]).sum(axis=1)
        return sets, weights / totals[:, None].astype(np.float32)

    def _uniform(self, count: int) -> Array:
        """They keep away from 0 and 1, so that rounding cannot reach another theory's sets."""
        return self._random.uniform(1e-6, 1 - 1e-6, count)
