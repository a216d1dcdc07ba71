"""The quirks that the grammar allows for one kind of object, as arrays."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import CONDITIONS, EFFECTS, Effect, Meeting
from m2000.games.variant import Variant
from m2000.tasks.season.authoring.quirk_generator import all_meetings, condition_sets, depths

Array = NDArray[Any]

NONE = len(EFFECTS)
"""The label of a meeting to which no quirk applies."""

LABELS: dict[Effect | None, int] = {effect: index for index, effect in enumerate((*EFFECTS, None))}

# Quirks are drawn one by one, so wide ones are likelier than they would be if all were drawn at once until they fit.
_WIDTH_POWER = 0.3


@lru_cache(maxsize=50_000)
def _truths(meeting: Meeting) -> bytes:
    return bytes([*(condition.holds(meeting) for condition in CONDITIONS), True])


class Grammar:
    """Every set of conditions that a quirk may have, and how likely each is before any evidence."""

    def __init__(self, depth: int) -> None:
        self.sets = [each for size in range(1, depth + 1) for each in condition_sets(size)]
        places = {condition: index for index, condition in enumerate(CONDITIONS)}
        self._places = np.array([[*map(places.get, each), *[len(CONDITIONS)] * (3 - len(each))] for each in self.sets])
        cases = self.applying(all_meetings())
        self.typical = cases[:, Dice(Variant("typical")).shuffled(range(cases.shape[1]))[:500]]
        weights = [depths(depth).count(len(each)) / len(condition_sets(len(each))) for each in self.sets]
        self.prior = np.array(weights, np.float32) * cases.mean(axis=1) ** _WIDTH_POWER
        self.prior /= self.prior.sum()
        # The last row is that of a quirk that is not chosen yet.
        self.apart = np.vstack([cases @ cases.T == 0, np.ones(len(self.sets), bool)])

    def applying(self, meetings: Sequence[Meeting]) -> Array:
        """For each set and each meeting, 1 if the set holds."""
        truths = np.frombuffer(b"".join(map(_truths, meetings)), bool).reshape(len(meetings), len(CONDITIONS) + 1).T
        first, second, third = (truths[column] for column in self._places.T)
        return np.asarray(first & second & third, np.float32)


grammar_of = cache(Grammar)
