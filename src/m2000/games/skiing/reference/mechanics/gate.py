"""Slalom gates, which pay more for each one in a row."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.chain = min(tick.skier.chain + 1, values.most)
    tick.skier.style += values.bonus * tick.skier.chain


def miss(tick: Tick, values: Numbers) -> None:
    for thing in tick.passed():
        if thing.kind == "gate" and thing.x != tick.lane:
            tick.skier.chain = 0
            tick.skier.style -= values.miss


def draw(pen: "Pen") -> None:
    for x, side, colour in ((14, 1, "#e0382e"), (86, -1, "#1f66d0")):
        pen.stroke("#1d2b3f", 4, x, 88, x, 22)
        pen.shape(colour, x, 20, x + 26 * side, 32, x, 46)


MECHANIC = Mechanic(
    name="gate",
    wording="""
        A `gate` is tall. Meeting one sets the skier's `chain` to `chain` + 1 or to {most}, whichever is less, and
        then adds {bonus} times `chain` to `style`.
        Step 55: each gate in this tick's stretch that is not in this tick's lane sets `chain` to 0 and takes {miss}
        from `style`. A crash also sets `chain` to 0.
    """,
    values={"bonus": POINTS, "most": Value(2, 5), "miss": POINTS},
    meet=meet,
    tall=True,
    steps={55: miss},
    lost_in_crash=("chain",),
    starts={"chain": (0, 0, 0, 1, 2)},
    own_starts={"chain": range(6)},
    draw=draw,
    examples=[
        Example({"bonus": 5, "most": 2}, {"speed": 3}, [("gate", 0, y) for y in (1, 2, 3)], "jump", {"style": 25}),
        Example({"miss": 10}, {"speed": 3, "chain": 2}, [("gate", 1, 2)], "coast", {"style": -10, "chain": 0}),
    ],
)
