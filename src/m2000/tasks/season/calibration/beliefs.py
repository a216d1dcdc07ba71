"""What the evidence says about the quirks, by belief propagation.

Each piece of evidence allows some explanations, and each of those says which effect every meeting had. For each kind
of object, a sampler draws sets of quirks that the grammar allows. The two sides exchange odds on "this effect applies
to this meeting" until they agree.
"""

from collections.abc import Sequence

import numpy as np

from m2000.tasks.season.calibration.sampler import NONE, Array, Sampler, grammar_of
from m2000.tasks.season.explanations import Explanation
from m2000.tasks.season.game.quirks import EFFECTS, Effect, Meeting, Quirk
from m2000.tasks.season.scenario import Dials

ROUNDS = 10
LAST_SWEEPS = 3

_LABELS: dict[Effect | None, int] = {effect: index for index, effect in enumerate((*EFFECTS, None))}
_DOUBT = 1e-4


def _odds(chance: Array) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(chance / (1 - chance)))


def _chance(odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -30, 30))))


def _labels(applies: Array) -> Array:
    """From each effect's own chance to the chances of the labels, of which exactly one is true."""
    weights = np.concatenate([applies, np.maximum(1 - applies.sum(axis=1, keepdims=True), _DOUBT)], axis=1)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _independent_labels(applies: Array) -> Array:
    weights = np.concatenate([np.exp(_odds(applies)), np.ones((len(applies), 1))], axis=1)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class Beliefs:
    """`remembered` are quirks that were once believed, on evidence that is gone."""

    def __init__(
        self, dials: Dials, kinds: Sequence[str], evidence: Sequence[Sequence[Explanation]], remembered: Sequence[Quirk]
    ) -> None:
        self._grammar = grammar_of(dials.quirk_depth)
        self._samplers = {kind: Sampler(self._grammar, dials.quirks) for kind in kinds}
        self._priors = {kind: np.tile(self._grammar.prior, (NONE, 1)) for kind in kinds}
        for quirk in remembered:
            if quirk.kind in kinds:
                prior = self._priors[quirk.kind][_LABELS[quirk.effect]]
                prior[self._grammar.sets.index(quirk.conditions)] += 1
                prior *= 10
        self._posteriors = {kind: prior / prior.sum() * dials.quirks for kind, prior in self._priors.items()}
        self._propagate([ways for ways in evidence if ways and all(ways)])

    def chances(self, meetings: Sequence[Meeting]) -> Array:
        """For each meeting, the chance of each label."""
        applies = np.zeros((len(meetings), NONE))
        for kind, posterior in self._posteriors.items():
            own = [index for index, meeting in enumerate(meetings) if meeting.kind == kind]
            applies[own] = (posterior @ self._grammar.applying([meetings[index] for index in own])).T
        return _labels(applies)

    def best_quirks(self) -> list[Quirk]:
        """Again and again, the one that is expected to mend the most meetings that no earlier one covers."""
        found, typical = [], self._grammar.typical
        for kind, posterior in self._posteriors.items():
            labels = _labels((posterior @ typical).T).astype(np.float32)
            worth = labels[:, :NONE] - labels[:, NONE:]
            rivals = (labels[:, :NONE] - labels.max(axis=1, keepdims=True)).astype(np.float32)
            worth = np.where(worth > 0, worth + rivals, worth)
            while (gains := typical @ worth).max() > 0.3:
                best, label = np.unravel_index(gains.argmax(), gains.shape)
                found.append(Quirk(kind, self._grammar.sets[best], EFFECTS[label]))
                worth[typical[best] > 0] = 0
        return found

    def _propagate(self, evidence: Sequence[Sequence[Explanation]]) -> None:
        rows: dict[tuple[int, int, Meeting], int] = {}
        pieces, entries = list[int](), list[tuple[int, int, int]]()
        for piece, ways in enumerate(evidence):
            for way in ways:
                for turn, (meeting, effect) in enumerate(way):
                    entries.append((len(pieces), rows.setdefault((piece, turn, meeting), len(rows)), _LABELS[effect]))
                pieces.append(piece)
        (way_of, row_of, label_of), meetings = (
            np.array(entries, int).reshape(-1, 3).T,
            [meeting for _, _, meeting in rows],
        )
        own = {kind: [index for index, each in enumerate(meetings) if each.kind == kind] for kind in self._priors}
        tables = {kind: self._grammar.applying([meetings[index] for index in own[kind]]) for kind in own}
        said, believed = np.zeros((len(rows), NONE), np.float32), np.zeros((len(rows), NONE))
        for left in reversed(range(ROUNDS)):
            for kind, table in tables.items():
                believed[own[kind]] = (self._posteriors[kind] @ table).T
            elsewhere = np.clip(_chance(_odds(believed) - said), _DOUBT, 1 - _DOUBT)
            weights = np.exp(np.bincount(way_of, np.log(_independent_labels(elsewhere)[row_of, label_of])))
            weights /= np.bincount(pieces, weights)[pieces]
            seen = np.bincount(row_of * (NONE + 1) + label_of, weights[way_of], len(rows) * (NONE + 1))
            seen = seen.reshape(len(rows), NONE + 1)
            after = seen[:, :NONE] + (1 - seen.sum(axis=1, keepdims=True)) * elsewhere
            said += 0.7 * (np.clip(_odds(after) - _odds(elsewhere), -7, 7) - said)
            for kind, table in tables.items():
                support = said[own[kind]].T @ table.T
                weights = self._priors[kind] * np.exp(np.maximum(support - support.max(), -45))
                drawn = self._samplers[kind].chances(weights, 1 if left else LAST_SWEEPS)
                self._posteriors[kind] += (0.7 if left > ROUNDS // 3 else 0.5) * (drawn - self._posteriors[kind])


def label_of_effect(effect: Effect | None) -> int:
    return _LABELS[effect]
