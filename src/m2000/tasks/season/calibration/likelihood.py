"""How well theories of one kind's quirks explain its evidence.

A theory is a column of two arrays: its quirks' sets of conditions, and their effects. A piece of evidence allows some
explanations, and each of those says which effect every meeting had. An explanation counts for `MISMATCH` times less
with each meeting in which the theory differs, so that a theory that is nearly right stands out.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from m2000.tasks.season.authoring.explanations import Explanation
from m2000.tasks.season.calibration.grammar import LABELS, NONE, Array, Grammar

Piece = tuple[Explanation, ...]

MISMATCH = np.float32(0.02)

# For a meeting's label and a further quirk's effect: how an explanation's weight changes if that quirk applies.
_CHANGE = np.ones((NONE + 1, NONE), np.float32)
_CHANGE[NONE], _CHANGE[range(NONE), range(NONE)] = MISMATCH, 1 / MISMATCH


class Likelihood:
    def __init__(self, grammar: Grammar, pieces: Sequence[Piece]) -> None:
        ways = [way for piece in pieces for way in piece]
        places = {meeting: at for at, meeting in enumerate(dict.fromkeys(met for way in ways for met, _ in way))}
        longest = max(map(len, ways))
        # The last row is that of a quirk that is not chosen yet. The last column fills up short explanations.
        self._applies = np.pad(grammar.applying(list(places)) > 0, (0, 1))
        steps = [[(places[met], LABELS[effect]) for met, effect in way] for way in ways]
        table = np.array([way + [(-1, NONE)] * (longest - len(way)) for way in steps])
        self._meetings, self._labels = table[..., 0], table[..., 1]
        self._spans = [slice(*ends) for ends in pairwise([0, *accumulate(map(len, pieces))])]
        self._classes, self._changes = zip(*map(self._classify, self._spans), strict=True)

    def logs(self, sets: Array, effects: Array) -> Array:
        """The logarithm of each theory's likelihood."""
        weights = self._weights(sets, effects)
        return np.asarray(sum(np.log(weights[:, span].sum(axis=1)) for span in self._spans))

    def logs_with(self, sets: Array, effects: Array, theories: Array, further: Array) -> Array:
        """The same for each of `theories` with a quirk more: its set in `further`, and each effect in turn."""
        weights, total = self._weights(sets, effects), np.zeros((len(further), NONE), np.float32)
        for span, classes, changes in zip(self._spans, self._classes, self._changes, strict=True):
            logs = np.log(weights[:, span] @ changes).reshape(-1, NONE)
            total += logs.take(theories * (changes.shape[1] // NONE) + classes[further], axis=0)
        return total

    def _weights(self, sets: Array, effects: Array) -> Array:
        expected = np.where(self._applies[sets], effects[..., None], NONE).min(axis=0)
        return np.asarray(MISMATCH ** (expected[:, self._meetings] != self._labels).sum(axis=2, dtype=np.float32))

    def _classify(self, span: slice) -> tuple[Array, Array]:
        """Sets that apply to the same meetings of a piece form a class. Returns each set's, and what each changes."""
        bits = np.packbits(self._applies[:-1, np.unique(self._meetings[span])], axis=1)
        rows = np.ascontiguousarray(bits).view(f"V{bits.shape[1]}").ravel()
        _, examples, classes = np.unique(rows, return_index=True, return_inverse=True)
        applies = self._applies[examples][:, self._meetings[span], None]
        changes = np.where(applies, _CHANGE[self._labels[span]], np.float32(1)).prod(axis=2)
        return classes, changes.transpose(1, 0, 2).reshape(changes.shape[1], -1)
