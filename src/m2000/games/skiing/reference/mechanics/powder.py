"""Deep powder, which swallows a slow skier and rewards a fast one."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    skier = tick.skier
    if skier.speed >= values.float:
        skier.style += values.bonus
    else:
        skier.speed -= values.drag
    skier.slide = skier.boost = 0


def draw(pen: "Pen") -> None:
    for x, y, size in ((30, 76, 24), (66, 72, 28), (50, 82, 32)):
        pen.oval("#ffffff", x, y, size, size * 0.5, edge="#a9bfdf")
    for x, y in ((24, 52), (48, 44), (74, 48)):
        pen.oval("#a9bfdf", x, y, 3)


MECHANIC = Mechanic(
    name="powder",
    wording="""
        Meeting `powder` with a `speed` of {float} or more adds {bonus} to `style`; at a lower speed it takes {drag}
        from `speed`. In both cases it sets the skier's `slide` and `boost` to 0, which other mechanics may use.
    """,
    values={"float": Value(4, 7), "bonus": POINTS, "drag": Value(1, 3)},
    meet=meet,
    draw=draw,
    examples=[
        Example(
            {"float": 5, "drag": 3}, {"speed": 4, "slide": 2}, [("powder", 0, 1)], "coast", {"speed": 1, "slide": 0}
        ),
        Example({"float": 4, "bonus": 5}, {"speed": 4}, [("powder", 0, 1)], "coast", {"speed": 4, "style": 5}),
    ],
)
