"""Shields, each of which takes one crash."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    if tick.skier.shields < values.most:
        tick.skier.shields += 1
    else:
        tick.skier.style += values.bonus


def absorb(tick: Tick, values: Numbers) -> bool:
    if tick.skier.shields <= 0:
        return False
    tick.skier.shields -= 1
    tick.skier.speed -= values.slow
    return True


def draw(pen: "Pen") -> None:
    pen.oval("#cfdcec", 52, 89, 22, 5)
    pen.shape("#2fb5a8", 50, 26, 76, 36, 72, 66, 50, 86, 28, 66, 24, 36, edge="#14635c")
    pen.stroke("#ffffff", 5, 39, 54, 48, 64, 63, 45)


MECHANIC = Mechanic(
    name="shield",
    wording="""
        Meeting a `shield` adds 1 to the skier's `shields` if that is below {most}, and otherwise adds {bonus} to
        `style`. Whenever the skier would crash with `shields` above 0, it does not: 1 is taken from `shields` and
        {slow} from `speed`, and the tick goes on. Whatever else the object does, such as a loss of `style`, still
        happens.
    """,
    values={"most": Value(1, 3), "bonus": POINTS, "slow": Value(1, 4)},
    meet=meet,
    prevents_crash=absorb,
    starts={"shields": (0, 0, 0, 1)},
    own_starts={"shields": range(4)},
    company=("rock",),
    draw=draw,
    examples=[
        Example(
            {"slow": 2}, {"speed": 5}, [("shield", 0, 1), ("rock", 0, 2)], "coast", {"y": 5, "speed": 3, "shields": 0}
        ),
        Example({"most": 1, "bonus": 5}, {"speed": 5, "shields": 1}, [("shield", 0, 1)], "coast", {"style": 5}),
    ],
)
