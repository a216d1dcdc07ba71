"""Rails, which must be taken straight."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    skier = tick.skier
    if tick.input in ("left", "right") and skier.speed >= values.risky:
        tick.crash(values.down, thing)
    else:
        skier.style += values.bonus * (2 if tick.landed else 1)
        skier.air = 1


def draw(pen: "Pen") -> None:
    for y in (40, 84):
        pen.stroke("#566277", 5, 40, y + 5, 50, y - 5, 60, y + 5)
    pen.stroke("#1d2b3f", 11, 50, 22, 50, 82)
    pen.stroke("#f2569b", 6, 50, 22, 50, 82)


MECHANIC = Mechanic(
    name="rail",
    wording="""
        Meeting a `rail` while the input counts as `left` or `right`, with a `speed` of {risky} or more, crashes the
        skier for {down} ticks. Otherwise it sets `air` to 1 and adds {bonus} to `style`, or twice that if the skier
        has landed in this tick.
    """,
    values={"risky": Value(3, 7), "bonus": POINTS, "down": Value(1, 3)},
    meet=meet,
    draw=draw,
    examples=[
        Example({"bonus": 10}, {"speed": 4, "air": 1}, [("rail", 0, 2)], "coast", {"style": 20, "air": 1}),
        Example({"risky": 4, "down": 3}, {"speed": 4}, [("rail", 1, 2)], "right", {"down": 3, "y": 2}),
    ],
)
