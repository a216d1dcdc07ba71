"""Rocks, which a jump clears."""

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.style -= values.cost
    tick.crash(values.down, thing)


MECHANIC = Mechanic(
    name="rock",
    wording="Meeting a `rock` takes {cost} from `style`, and the skier crashes for {down} ticks.",
    values={"cost": POINTS, "down": Value(1, 3)},
    meet=meet,
    examples=[
        Example(
            {"cost": 15, "down": 2},
            {"speed": 5},
            [("rock", 0, 3)],
            "coast",
            {"y": 3, "down": 2, "speed": 0, "style": -15},
        ),
        Example({}, {"speed": 5}, [("rock", 0, 3)], "jump", {"y": 5, "down": 0, "style": 0}),
    ],
)
