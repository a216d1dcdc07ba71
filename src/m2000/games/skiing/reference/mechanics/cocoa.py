"""Stamina: tucking tires the skier, and cocoa restores it."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.style += values.bonus * tick.skier.tired
    tick.skier.tired = 0


def tire(tick: Tick, values: Numbers) -> None:
    if (skier := tick.skier).air > 0:
        return
    if tick.input == "brake":
        skier.tired = max(skier.tired - values.rest, 0)
    elif tick.input == "tuck" and skier.tired >= values.stamina:
        tick.input = "coast"
    elif tick.input == "tuck":
        skier.tired += 1


def draw(pen: "Pen") -> None:
    pen.oval("#cfdcec", 52, 88, 30, 6)
    pen.oval("#f3f7fc", 72, 66, 14, edge="#b92a22")
    pen.shape("#e0382e", 24, 48, 70, 48, 66, 88, 28, 88, edge="#8c1d17")
    pen.oval("#5a3416", 47, 48, 23, 7, edge="#8c1d17")
    for x in (38, 54):
        pen.stroke("#8fa3bf", 3, x, 36, x + 5, 27, x, 18)


MECHANIC = Mechanic(
    name="cocoa",
    wording="""
        Step 18, only if `air` is 0: an input that counts as `brake` takes {rest} from the skier's `tired`, down to 0
        at the least. A `tuck` counts as `coast` for the later steps of this tick if `tired` is {stamina} or more, and
        otherwise adds 1 to `tired`. Meeting `cocoa` adds {bonus} times `tired` to `style`, and then sets `tired` to
        0.
    """,
    values={"stamina": Value(2, 5), "rest": Value(1, 3), "bonus": POINTS},
    meet=meet,
    steps={18: tire},
    starts={"tired": (0, 0, 0, 1, 2, 3)},
    own_starts={"tired": range(6)},
    draw=draw,
    examples=[
        Example({"stamina": 2, "rest": 3}, {"speed": 1, "tired": 2}, [], "tuck brake", {"y": 2, "tired": 0}),
        Example({"bonus": 10}, {"speed": 3, "tired": 2}, [("cocoa", 0, 1)], "coast", {"style": 20, "tired": 0}),
    ],
)
