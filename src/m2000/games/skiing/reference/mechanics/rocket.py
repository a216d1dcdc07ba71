"""Rockets, which add metres beyond the top speed."""

from typing import TYPE_CHECKING

from ..mechanic import Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.boost = values.ticks


def burn(tick: Tick, values: Numbers) -> None:
    if (skier := tick.skier).boost > 0:
        skier.boost = 0 if tick.input == "brake" else skier.boost - 1
        skier.y += values.extra


def draw(pen: "Pen") -> None:
    pen.shape("#f29900", 42, 34, 50, 10, 58, 34)
    pen.shape("#1f66d0", 28, 30, 50, 52, 72, 30, 62, 58, 38, 58)
    pen.shape("#e8eef8", 39, 34, 61, 34, 61, 70, 50, 88, 39, 70, edge="#1d2b3f")
    pen.oval("#e0382e", 50, 62, 6)


MECHANIC = Mechanic(
    name="rocket",
    wording="""
        Meeting a `rocket` sets the skier's `boost` to {ticks}.
        Step 45: if `boost` is above 0, add {extra} to `y` and take 1 from `boost`; an input that counts as `brake`,
        even in the air, then sets `boost` to 0. A crash also sets `boost` to 0.
    """,
    values={"ticks": Value(1, 4), "extra": Value(1, 5)},
    meet=meet,
    steps={45: burn},
    lost_in_crash=("boost",),
    starts={"boost": (0,) * 9 + (1,)},
    draw=draw,
    examples=[
        Example({"ticks": 3, "extra": 4}, {"speed": 1}, [("rocket", 0, 1)], "coast brake coast", {"y": 7, "boost": 0})
    ],
)
