"""What the evidence says about the quirks of each kind of object."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from m2000.games.skiing.reference.quirks import EFFECTS, Meeting, Quirk
from m2000.tasks.season.calibration.grammar import LABELS, NONE, Array, grammar_of
from m2000.tasks.season.calibration.likelihood import Likelihood, Piece
from m2000.tasks.season.calibration.sampler import Sampler
from m2000.tasks.season.scenario import Dials

_DOUBT = 1e-4


def _labels(applies: Array) -> Array:
    """From each effect's own chance to the chances of the labels, of which exactly one is true."""
    weights = np.concatenate([applies, np.maximum(1 - applies.sum(axis=1, keepdims=True), _DOUBT)], axis=1)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


@lru_cache(maxsize=256)
def _posterior(depth: int, count: int, pieces: tuple[Piece, ...], remembered: tuple[Quirk, ...]) -> Array:
    """For each effect and each set of conditions, the chance that it is a quirk."""
    grammar = grammar_of(depth)
    prior = np.tile(grammar.prior, (NONE, 1))
    for quirk in remembered:
        prior[LABELS[quirk.effect], grammar.sets.index(quirk.conditions)] += 1
        prior[LABELS[quirk.effect]] *= 10
    if not pieces:
        return np.asarray(prior / prior.sum() * count)
    return Sampler(grammar, count, prior, Likelihood(grammar, pieces)).chances()


class Beliefs:
    """Each piece of evidence is about one kind. `remembered` are quirks that were believed on evidence that is gone."""

    def __init__(
        self, dials: Dials, kinds: Sequence[str], evidence: Sequence[Piece], remembered: Sequence[Quirk]
    ) -> None:
        self._grammar = grammar_of(dials.quirk_depth)
        telling = [(piece[0][0][0].kind, piece) for piece in evidence if piece and all(piece)]
        self._posteriors = {
            kind: _posterior(
                dials.quirk_depth,
                dials.quirks,
                tuple(piece for about, piece in telling if about == kind),
                tuple(quirk for quirk in remembered if quirk.kind == kind),
            )
            for kind in kinds
        }

    def chances(self, meetings: Sequence[Meeting]) -> Array:
        """For each meeting, the chance of each label."""
        applies = np.zeros((len(meetings), NONE))
        for kind, posterior in self._posteriors.items():
            own = [index for index, meeting in enumerate(meetings) if meeting.kind == kind]
            applies[own] = (posterior @ self._grammar.applying([meetings[index] for index in own])).T
        return _labels(applies)

    def guesses(self, kind: str, meetings: Sequence[Meeting], count: int) -> Array:
        """Whether each effect applies to each meeting, in `count` guesses that are spread evenly over its chances."""
        marks = (np.arange(count) + 0.5) / count
        sets = np.array([sums.searchsorted(marks) for sums in self._posteriors[kind].cumsum(axis=1)])
        return np.asarray(np.pad(self._grammar.applying(meetings).T, ((0, 0), (0, 1))).astype(np.uint8)[:, sets])

    def best_quirks(self) -> list[Quirk]:
        """Choose quirks in turn: each is expected to mend the most meetings that no earlier one covers."""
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
