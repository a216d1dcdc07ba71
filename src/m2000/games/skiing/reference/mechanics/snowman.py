"""Snowmen, which burst or push the skier aside."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    skier = tick.skier
    if skier.speed >= values.burst:
        skier.style += values.bonus
        skier.speed -= values.slow
    else:
        skier.x += 1 if thing.x < 4 else -1


def draw(pen: "Pen") -> None:
    pen.oval("#ffffff", 50, 70, 22, 20, edge="#7f95b5")
    pen.oval("#ffffff", 50, 38, 15, edge="#7f95b5")
    pen.shape("#1d2b3f", 34, 27, 40, 24, 40, 8, 60, 8, 60, 24, 66, 27)
    pen.stroke("#e0382e", 5, 38, 52, 62, 52, 66, 64)
    pen.shape("#f27a00", 50, 37, 66, 42, 50, 43)


MECHANIC = Mechanic(
    name="snowman",
    wording="""
        A `snowman` is tall. Meeting one with a `speed` of {burst} or more adds {bonus} to `style` and takes {slow}
        from `speed`. At a lower speed it adds 1 to the skier's `x` if the snowman's `x` is below 4, and otherwise
        takes 1 from it.
    """,
    values={"burst": Value(3, 7), "bonus": POINTS, "slow": Value(1, 3)},
    meet=meet,
    tall=True,
    draw=draw,
    examples=[
        Example(
            {"burst": 5, "bonus": 15, "slow": 2}, {"speed": 5}, [("snowman", 0, 1)], "coast", {"style": 15, "speed": 3}
        ),
        Example({"burst": 5}, {"x": 4, "speed": 4}, [("snowman", 4, 1)], "coast", {"x": 3, "speed": 4}),
    ],
)
