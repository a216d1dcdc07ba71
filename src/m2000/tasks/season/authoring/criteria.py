"""A release's acceptance criteria, each with its hidden scenes."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import Quirk
from m2000.games.skiing.reference.rules import MECHANICS, VALUES, Rules, area_of
from m2000.games.skiing.reference.scene import Scene
from m2000.games.skiing.scenes import draw_area_scene, draw_playtest, draw_scene, follow, shows
from m2000.tasks.season.scenario import Dials

QUIRK_SCENES = 6
RULE_SCENES = 3
POOL_SCENES = 16
PLAYTESTS = "playtests"

_TRIES = 1500


class Criterion(NamedTuple):
    id: str
    area: str
    scenes: list[Scene]


def quirk_id(quirk: Quirk) -> str:
    return f"quirk:{quirk.kind}:{quirk.effect.field}{quirk.effect.amount:+}"


def draw_criteria(dice: Dice, rules: Rules, withdrawn: Sequence[str], dials: Dials) -> list[Criterion]:
    criteria = []
    for area in rules.areas:
        criteria += [
            Criterion(f"value:{name}", area, _value_scenes(dice, rules, name)) for name in MECHANICS[area].value_names
        ]
        if area != "skier":
            without = Rules([other for other in rules.areas if other != area], rules.values)
            criteria.append(Criterion(f"rule:{area}", area, _telling(dice, rules, without, area, RULE_SCENES)))
        criteria += _quirk_criteria(dice, rules, area)
    for area in withdrawn:
        still_there = Rules([*rules.areas, area], rules.values)
        criteria.append(Criterion(f"rule:{area}", area, _telling(dice, still_there, rules, area, RULE_SCENES)))
    mixed = [draw_playtest(dice, rules, dials.playtest_objects) for _ in range(dials.playtests)]
    criteria.append(Criterion(PLAYTESTS, "", mixed))
    return [criterion for criterion in criteria if criterion.scenes]


def draw_pool(dice: Dice, rules: Rules, areas: Sequence[str]) -> dict[str, list[Scene]]:
    """For these kinds of object, the scenes that recordings are taken from. They are played, and never graded."""
    pool = {}
    for area in areas:
        scenes = (draw_area_scene(dice, rules, area) for _ in range(_TRIES))
        pool[area] = list(islice((scene for scene in scenes if follow(rules, scene).quirks), POOL_SCENES))
    return pool


def _value_scenes(dice: Dice, rules: Rules, value: str) -> list[Scene]:
    """Two scenes: one tells the value from the next lower number, and one from the next higher."""
    number, (least, most, step) = rules.values[value], VALUES[value]
    rivals = [rival if least <= rival <= most else 2 * number - rival for rival in (number - step, number + step)]
    others = (Rules(rules.areas, rules.values | {value: rival}) for rival in rivals)
    return [scene for other in others for scene in _telling(dice, rules, other, area_of(value), 1)]


def _telling(dice: Dice, rules: Rules, other: Rules, area: str, count: int) -> list[Scene]:
    """Short scenes without quirks, which the two sets of rules play differently."""
    kinds = list(MECHANICS[area].company)
    if MECHANICS[area].meet:
        kinds.insert(0, area)
    drawn = (draw_scene(dice, rules, [dice.pick(kinds)] if kinds else [], 2, area, plain=True) for _ in range(_TRIES))
    return list(islice((scene for scene in drawn if rules.play(scene) != other.play(scene)), count))


def _quirk_criteria(dice: Dice, rules: Rules, area: str) -> list[Criterion]:
    """Scenes without a quirk count too. Otherwise it would pay to add a quirk to every scene, true or not."""
    found: dict[Quirk, list[Scene]] = {quirk: [] for quirk in rules.quirks if quirk.kind == area}
    calm: list[Scene] = []
    for _ in range(_TRIES if found else 0):
        if all(len(scenes) == QUIRK_SCENES for scenes in (calm, *found.values())):
            break
        seen = follow(rules, scene := draw_area_scene(dice, rules, area))
        if seen.meetings and not seen.quirks and len(calm) < QUIRK_SCENES:
            calm.append(scene)
        wanting = (quirk for quirk in seen.quirks if len(found[quirk]) < QUIRK_SCENES)
        if quirk := next((quirk for quirk in wanting if shows(rules, scene, seen.states[-1], quirk)), None):
            found[quirk].append(scene)
    quirks = [Criterion(quirk_id(quirk), area, scenes) for quirk, scenes in found.items()]
    return [*quirks, Criterion(f"no-quirk:{area}", area, calm)]
