"""What the evidence says about the quirks, by belief propagation.

For each kind of object and each effect, the unknown is the set of conditions, or that there is no such quirk. Each
piece of evidence allows some explanations, and each of those says which effect every meeting had. The two sides
exchange odds on "this effect applies to this meeting" until they agree.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m2000.conductor.variant import Variant
from m2000.tasks.season.dice import Dice
from m2000.tasks.season.explanations import Explanation
from m2000.tasks.season.game.quirks import CONDITIONS, EFFECTS, Effect, Meeting, Quirk
from m2000.tasks.season.quirk_generator import all_meetings, condition_sets, depths
from m2000.tasks.season.scenario import Dials

Array = NDArray[Any]

ROUNDS = 14
NONE = len(EFFECTS)
"""The label of a meeting to which no quirk applies."""

_LABELS: dict[Effect | None, int] = {effect: index for index, effect in enumerate((*EFFECTS, None))}
_DOUBT = 1e-4


@lru_cache(maxsize=50_000)
def _truths(meeting: Meeting) -> bytes:
    return bytes([*(condition.holds(meeting) for condition in CONDITIONS), True])


class Grammar:
    """Every set of conditions that a quirk may have, and how likely each is before any evidence."""

    def __init__(self, depth: int) -> None:
        self.sets = [each for size in range(1, depth + 1) for each in condition_sets(size)]
        places = {condition: index for index, condition in enumerate(CONDITIONS)}
        self._places = np.array([[*map(places.get, each), *[len(CONDITIONS)] * (3 - len(each))] for each in self.sets])
        weights = [depths(depth).count(len(each)) / len(condition_sets(len(each))) for each in self.sets]
        self.prior = np.array(weights, np.float32) / len(depths(depth))
        self.typical = self.applying(Dice(Variant("typical")).shuffled(all_meetings())[:500])

    def applying(self, meetings: Sequence[Meeting]) -> Array:
        """For each set and each meeting, 1 if the set holds."""
        truths = np.frombuffer(b"".join(map(_truths, meetings)), bool).reshape(len(meetings), len(CONDITIONS) + 1).T
        first, second, third = (truths[column] for column in self._places.T)
        return np.asarray(first & second & third, np.float32)


grammar_of = cache(Grammar)


def _odds(chance: Array) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(chance / (1 - chance)))


def _chance(odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -30, 30))))


def _labels(applies: Array) -> Array:
    """From each effect's own chance to the chances of the labels, of which exactly one is true."""
    weights = np.concatenate([np.exp(_odds(applies)), np.ones((len(applies), 1))], axis=1)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class Beliefs:
    """`remembered` are quirks that were once believed, on evidence that is gone."""

    def __init__(
        self, dials: Dials, kinds: Sequence[str], evidence: Sequence[Sequence[Explanation]], remembered: Sequence[Quirk]
    ) -> None:
        self._grammar, self._count = grammar_of(dials.quirk_depth), dials.quirks
        self._priors = {kind: np.tile(self._grammar.prior, (NONE, 1)) for kind in kinds}
        for quirk in remembered:
            if quirk.kind in kinds:
                prior = self._priors[quirk.kind][_LABELS[quirk.effect]]
                prior[self._grammar.sets.index(quirk.conditions)] += 1
                prior *= 10
        self._posteriors = {kind: self._posterior(kind, np.zeros_like(self._priors[kind])) for kind in kinds}
        self._propagate([ways for ways in evidence if ways and all(ways)])

    def chances(self, meetings: Sequence[Meeting]) -> Array:
        """For each meeting, the chance of each label."""
        applies = np.zeros((len(meetings), NONE))
        for kind, posterior in self._posteriors.items():
            own = [index for index, meeting in enumerate(meetings) if meeting.kind == kind]
            applies[own] = (posterior @ self._grammar.applying([meetings[index] for index in own])).T
        return _labels(applies)

    def best_quirks(self) -> list[Quirk]:
        """Those that are expected to mend more meetings than they break, the surest first."""
        found, typical = [], self._grammar.typical
        for kind, posterior in self._posteriors.items():
            labels = _labels((posterior @ typical).T).astype(np.float32)
            gains = typical @ (labels[:, :NONE] - 0.7 * labels[:, NONE:])
            for label, best in enumerate(gains.argmax(axis=0)):
                if gains[best, label] > 0:
                    sure = float(typical[best] @ labels[:, label] / typical[best].sum())
                    found.append((sure, Quirk(kind, self._grammar.sets[best], EFFECTS[label])))
        return [quirk for _, quirk in sorted(found, key=lambda entry: -entry[0])]

    def _posterior(self, kind: str, support: Array) -> Array:
        """For each effect, the chance of each set of conditions. What is left over is that no quirk has the effect."""
        most = support.max(axis=1, keepdims=True)
        weights = self._priors[kind] * np.exp(np.maximum(support - most, -60))
        totals = weights.sum(axis=1, keepdims=True)
        present = np.log(totals) + most
        shifts = np.linspace(-8, 4, 25)  # the prior odds are those at which the expected number of quirks is right
        shift = shifts[np.abs(_chance(present + shifts).sum(axis=0) - self._count).argmin()]
        return np.asarray(weights / totals * _chance(present + shift), np.float32)

    def _propagate(self, evidence: Sequence[Sequence[Explanation]]) -> None:
        rows: dict[tuple[int, int, Meeting], int] = {}
        pieces, entries = list[int](), []
        for piece, ways in enumerate(evidence):
            for way in ways:
                for turn, (meeting, effect) in enumerate(way):
                    entries.append((len(pieces), rows.setdefault((piece, turn, meeting), len(rows)), _LABELS[effect]))
                pieces.append(piece)
        if not rows:
            return
        (way_of, row_of, label_of), meetings = np.array(entries).T, [meeting for _, _, meeting in rows]
        own = {kind: [index for index, each in enumerate(meetings) if each.kind == kind] for kind in self._priors}
        tables = {kind: self._grammar.applying([meetings[index] for index in own[kind]]) for kind in own}
        said, believed = np.zeros((len(rows), NONE), np.float32), np.zeros((len(rows), NONE))
        for _ in range(ROUNDS):
            for kind, table in tables.items():
                believed[own[kind]] = (self._posteriors[kind] @ table).T
            elsewhere = np.clip(_chance(_odds(believed) - said), _DOUBT, 1 - _DOUBT)
            weights = np.exp(np.bincount(way_of, np.log(_labels(elsewhere)[row_of, label_of])))
            weights /= np.bincount(pieces, weights)[pieces]
            seen = np.bincount(row_of * (NONE + 1) + label_of, weights[way_of], len(rows) * (NONE + 1))
            seen = seen.reshape(len(rows), NONE + 1)
            after = seen[:, :NONE] + (1 - seen.sum(axis=1, keepdims=True)) * elsewhere
            said += 0.5 * (np.clip(_odds(after) - _odds(elsewhere), -7, 7) - said)
            for kind, table in tables.items():
                self._posteriors[kind] = self._posterior(kind, said[own[kind]].T @ table.T)


def label_of_effect(effect: Effect | None) -> int:
    return _LABELS[effect]
