"""Coins, which pay by the set and double in the air."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    skier = tick.skier
    skier.coins += 2 if skier.air > 0 else 1
    if skier.coins >= values.set:
        skier.coins = 0
        skier.style += values.bonus
        skier.speed += values.push


def draw(pen: "Pen") -> None:
    pen.oval("#cfdcec", 52, 88, 16, 4)
    pen.oval("#ffcf3d", 50, 56, 19, 22, edge="#a66a00")
    pen.stroke("#a66a00", 5, 50, 46, 50, 66)


MECHANIC = Mechanic(
    name="coin",
    wording="""
        A `coin` is tall. Meeting one adds 1 to the skier's `coins`, or 2 if `air` is above 0. If `coins` is then
        {set} or more, it becomes 0, {bonus} is added to `style` and {push} to `speed`. A crash sets `coins` to 0.
    """,
    values={"set": Value(2, 5), "bonus": POINTS, "push": Value(0, 3)},
    meet=meet,
    tall=True,
    lost_in_crash=("coins",),
    starts={"coins": (0, 0, 0, 1, 2)},
    own_starts={"coins": range(5)},
    draw=draw,
    examples=[
        Example(
            {"set": 3, "bonus": 30, "push": 1},
            {"speed": 3, "coins": 1},
            [("coin", 0, 1)],
            "jump",
            {"style": 30, "speed": 4},
        ),
        Example({}, {"speed": 3, "coins": 1}, [("rock", 0, 1)], "coast", {"coins": 0}),
    ],
)
