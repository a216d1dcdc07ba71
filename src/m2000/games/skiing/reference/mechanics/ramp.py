"""Ramps, which throw the skier into the air."""

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.air = values.air
    tick.skier.speed += values.push
    tick.skier.style += values.bonus


MECHANIC = Mechanic(
    name="ramp",
    wording="Meeting a `ramp` sets `air` to {air}, adds {push} to `speed` and adds {bonus} to `style`.",
    values={"air": Value(1, 4), "push": Value(0, 3), "bonus": POINTS},
    meet=meet,
    examples=[
        Example(
            {"air": 2, "push": 1, "bonus": 5},
            {"speed": 4},
            [("ramp", 0, 2), ("rock", 0, 3), ("rock", 0, 8)],
            "coast right",
            {"x": 0, "y": 9, "air": 1, "style": 5},
        )
    ],
)
