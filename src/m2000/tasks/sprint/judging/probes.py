"""The scenes by which a game's amounts of style are measured, each without regard to any other."""

from collections.abc import Callable

from m2000.games.skiing.reference.scene import Scene, Thing
from m2000.tasks.sprint.project.values import BASE, CONDITIONS, GameValue

RECORDED = "recorded"
"""The aspect that stands for the base amount in the scene of a red check."""

# In tick 72, an object that moves sideways is in the lane in which it is listed.
_PLAIN = {"x": 4, "y": 800, "speed": 7, "tick": 71, "size": 2}
_CHANGES: dict[str, dict[str, int]] = {
    "big": {"size": 3},
    "small": {"size": 1},
    "edge": {"x": 8},
    "fast": {"speed": 11},
    "summit": {"y": 60},
    "valley": {"y": 1700},
    RECORDED: {"x": 2, "y": 731, "speed": 6, "tick": 143},
}


def scene_for(value: GameValue) -> Scene:
    skier = _PLAIN | _CHANGES.get(value.aspect, {})
    thing = Thing(value.kind, skier["x"], skier["y"] + 3, skier.pop("size"))
    return Scene(skier, (thing,), (value.aspect if value.aspect in ("tuck", "brake") else "coast",))


def measure(value: GameValue, style_after: Callable[[Scene], int]) -> int:
    """An extra is what the meeting gives beyond a plain one. The amount is negative if it works backwards."""
    style = style_after(scene_for(value))
    if value.aspect in CONDITIONS:
        style -= style_after(scene_for(GameValue(value.kind, BASE)))
    return value.sign * style
