"""Chair lifts, which carry the skier on."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    skier = tick.skier
    skier.y, skier.speed, skier.air = thing.y + values.carry, values.speed, 0
    skier.style -= values.fare
    tick.meets_more = False


def draw(pen: "Pen") -> None:
    pen.stroke("#566277", 6, 24, 88, 24, 8)
    pen.stroke("#1d2b3f", 3, 2, 16, 98, 8)
    pen.stroke("#1d2b3f", 3, 68, 11, 68, 44)
    pen.shape("#ffb52e", 50, 42, 86, 42, 86, 56, 92, 66, 46, 66, 50, 56, edge="#5c3108")


MECHANIC = Mechanic(
    name="lift",
    wording="""
        A `lift` is tall. Meeting one sets `y` to the lift's `y` plus {carry}, `speed` to {speed} and `air` to 0, and
        takes {fare} from `style`. That is no landing. The skier meets no further object in this tick.
    """,
    values={"carry": Value(10, 30, 5), "speed": Value(2, 6), "fare": POINTS},
    meet=meet,
    tall=True,
    draw=draw,
    examples=[
        Example(
            {"carry": 10, "speed": 2, "fare": 5},
            {"speed": 6},
            [("lift", 0, 2), ("tree", 0, 4)],
            "jump",
            {"y": 12, "speed": 2, "air": 0, "down": 0, "style": -5},
        )
    ],
)
