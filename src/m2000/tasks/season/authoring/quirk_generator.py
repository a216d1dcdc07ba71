"""Drawing an object's quirks, so that each can be found."""

import operator
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import combinations, product
from typing import Any

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import CONDITIONS, EFFECTS, Condition, Meeting, Quirk
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.reference.scene import LANES, Scene
from m2000.games.skiing.scenes import draw_scene, follow, shows

LEAST_SHARE, MOST_SHARE = 0.08, 0.34
"""Of the meetings with its object, the share to which a quirk applies."""

_RANGES: dict[str, Sequence[Any]] = {
    "input": ("left", "right", "tuck", "brake", "coast"),
    "speed": range(1, 9),
    "lane": range(LANES),
    "y": [y + odd for y in range(0, 2000, 500) for odd in (0, 1)],
    "size": (1, 2, 3),
}


@cache
def all_meetings() -> list[Meeting]:
    """A meeting for each case that conditions can tell apart."""
    return [Meeting("", *facts) for facts in product(*_RANGES.values())]


@cache
def _cases(condition: Condition) -> int:
    """The cases in which it holds, as bits."""
    return int("".join("01"[condition.holds(meeting)] for meeting in all_meetings()), 2)


def cases_of(conditions: Iterable[Condition]) -> int:
    return reduce(operator.and_, map(_cases, conditions))


@cache
def condition_sets(size: int) -> list[tuple[Condition, ...]]:
    """The sets of this many conditions that a quirk may have."""
    return [
        conditions
        for conditions in combinations(CONDITIONS, size)
        if len({condition.group for condition in conditions}) == size
        and LEAST_SHARE <= cases_of(conditions).bit_count() / len(all_meetings()) <= MOST_SHARE
    ]


def depths(most: int) -> list[int]:
    """A quirk's number of conditions is one of these."""
    return [size for size in (1, 2, 2, 2, 3, 3, 3) if size <= most]


def draw_quirks(dice: Dice, rules: Rules, kind: str, count: int, depth: int) -> list[Quirk]:
    """No two apply to one meeting, or have one effect."""
    samples = [draw_scene(dice, rules, [kind], 3) for _ in range(150)]
    quirks: list[Quirk] = []
    while len(quirks) < count:
        taken = reduce(operator.or_, (cases_of(quirk.conditions) for quirk in quirks), 0)
        options = [each for each in condition_sets(dice.pick(depths(depth))) if not cases_of(each) & taken]
        if not options:
            del quirks[: dice.chance(0.3)]  # sometimes the earlier ones leave no room
            continue
        quirk = Quirk(kind, dice.pick(options), dice.pick(EFFECTS))
        if all(other.effect != quirk.effect for other in quirks) and _is_seen(rules, quirk, samples):
            quirks.append(quirk)
        else:
            del quirks[: dice.chance(0.02)]
    return quirks


def _is_seen(rules: Rules, quirk: Quirk, samples: Sequence[Scene]) -> bool:
    """Whether it applies often in real scenes, and then mostly changes their last state."""
    rules = Rules(rules.areas, rules.values, [quirk])
    fired = [(scene, seen.states[-1]) for scene in samples if (seen := follow(rules, scene)).quirks]
    visible = sum(shows(rules, scene, last, quirk) for scene, last in fired)
    return visible >= max(0.05 * len(samples), 0.6 * len(fired))
