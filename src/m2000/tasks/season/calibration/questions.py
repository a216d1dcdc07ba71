"""Choosing the questions whose replies are expected to teach the most."""

from collections.abc import Mapping

import numpy as np

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import EFFECTS
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.reference.scene import Scene
from m2000.games.skiing.scenes import MAX_INPUTS, MAX_OBJECTS, draw_scene, follow
from m2000.tasks.season.calibration.beliefs import Beliefs
from m2000.tasks.season.calibration.grammar import Array

CANDIDATES_A_QUESTION = 120
GUESSES = 128

_OUTCOMES = 2**MAX_OBJECTS
_SURPRISE = np.array([0, *(-count / GUESSES * np.log2(count / GUESSES) for count in range(1, GUESSES + 1))], np.float32)


class _Candidates:
    """Scenes with one kind of object, and guesses at where each effect applies.

    The questions chosen so far sort an effect's guesses into groups. A scene is worth the entropy that it adds to that.
    """

    def __init__(self, game: Rules, beliefs: Beliefs, kind: str, count: int, dice: Dice) -> None:
        self.scenes = [draw_scene(dice, game, [kind] * MAX_OBJECTS, MAX_INPUTS) for _ in range(count)]
        met = [follow(game, scene).meetings[:MAX_OBJECTS] for scene in self.scenes]
        applies = iter(beliefs.guesses(kind, [meeting for meetings in met for meeting in meetings], GUESSES))
        self._groups = np.zeros((len(EFFECTS), GUESSES), int)
        self._outcomes = np.zeros((count, len(EFFECTS), GUESSES), np.uint8)
        for outcomes, meetings in zip(self._outcomes, met, strict=True):
            for turn in range(len(meetings)):
                outcomes += next(applies) << turn
        self.worth = self._added_entropy()

    def take_best(self) -> Scene:
        best = int(self.worth.argmax())
        finer = self._groups * _OUTCOMES + self._outcomes[best]
        self._groups = np.array([np.unique(row, return_inverse=True)[1] for row in finer])
        self.worth = self._added_entropy()
        return self.scenes[best]

    def _added_entropy(self) -> Array:
        sizes = self._groups.max(axis=1) + 1
        groups = self._groups + (sizes.cumsum() - sizes)[:, None]
        width, count = sizes.sum() * _OUTCOMES, len(self.scenes)
        cells = groups * _OUTCOMES + self._outcomes + (np.arange(count) * width)[:, None, None]
        after = _SURPRISE[np.bincount(cells.ravel(), minlength=count * width)].reshape(count, width).sum(axis=1)
        return np.asarray(after - _SURPRISE[np.bincount(groups.ravel())].sum())


def choose_questions(game: Rules, beliefs: Beliefs, shares: Mapping[str, float], count: int, dice: Dice) -> list[Scene]:
    """`shares` is how much of each kind the game is expected to match. A weak kind's questions count for more."""
    doubts = {kind: 1.02 - share for kind, share in shares.items()}
    each = CANDIDATES_A_QUESTION * count / sum(doubts.values())
    kinds = {
        _Candidates(game, beliefs, kind, 1 + int(each * doubt), dice): doubt**0.5 for kind, doubt in doubts.items()
    }
    return [max(kinds, key=lambda kind: kinds[kind] * kind.worth.max()).take_best() for _ in range(count)]
