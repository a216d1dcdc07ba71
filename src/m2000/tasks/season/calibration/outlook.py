"""What a scientist expects of its game."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

import numpy as np

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import Meeting
from m2000.games.skiing.reference.rules import MECHANICS, Rules
from m2000.games.skiing.reference.scene import Scene
from m2000.games.skiing.scenes import draw_area_scene, draw_playtest, follow
from m2000.tasks.season.authoring.criteria import QUIRK_SCENES, RULE_SCENES
from m2000.tasks.season.calibration.beliefs import Beliefs
from m2000.tasks.season.calibration.grammar import LABELS, Array
from m2000.tasks.season.scenario import Dials

SAMPLED_PLAYTESTS = 200
SAMPLED_AREA_SCENES = 80


class Outlook:
    """It draws scenes as the rules describe the hidden ones, and weighs the game's meetings in them by the beliefs."""

    def __init__(self, dials: Dials, game: Rules, beliefs: Beliefs, dice: Dice) -> None:
        self._dials, self._game, self._beliefs = dials, game, beliefs
        self._dice = dice
        self.areas = {
            area: self._share(self._weigh([draw_area_scene(dice, game, area) for _ in range(SAMPLED_AREA_SCENES)]))
            for area in game.objects
        }

    def lost_scenes(self, area: str) -> float:
        return (1 - self.areas.get(area, 1)) * (self._dials.quirks + 1) * QUIRK_SCENES

    def forecast(self) -> float:
        plain = sum(2 * len(MECHANICS[area].values) + RULE_SCENES for area in self._game.areas)
        scenes = plain + len(self.areas) * (self._dials.quirks + 1) * QUIRK_SCENES + self._dials.playtests
        playtests = [
            draw_playtest(self._dice, self._game, self._dials.playtest_objects) for _ in range(SAMPLED_PLAYTESTS)
        ]
        lost = sum(map(self.lost_scenes, self.areas)) + self._dials.playtests * (
            1 - self._share(self._weigh(playtests))
        )
        return 1 - lost / scenes

    def _weigh(self, scenes: Sequence[Scene]) -> list[tuple[list[Meeting], Array]]:
        met = [follow(self._game, scene).meetings for scene in scenes]
        chances = self._beliefs.chances([meeting for meetings in met for meeting in meetings])
        return list(zip(met, np.split(chances, list(accumulate(map(len, met)))[:-1]), strict=True))

    def _share(self, weighed: Sequence[tuple[list[Meeting], Array]]) -> float:
        """The chance of matching a scene."""
        return fmean(
            math.prod(row[LABELS[self._game.effect_at(at)]] for at, row in zip(meetings, chances, strict=True))
            for meetings, chances in weighed
        )
