"""Ice, which locks the steering."""

from typing import TYPE_CHECKING

from ..mechanic import Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.slide = values.ticks
    tick.skier.speed += values.push


def slide(tick: Tick, values: Numbers) -> None:
    if tick.skier.slide > 0:
        tick.skier.slide -= 1
        if tick.input in ("left", "right", "brake"):
            tick.input = "coast"


def draw(pen: "Pen") -> None:
    pen.shape("#bfe9fb", 4, 78, 22, 62, 58, 58, 92, 68, 96, 82, 66, 94, 24, 92, edge="#5fb4dc")
    pen.stroke("#ffffff", 3, 28, 80, 46, 67)
    pen.stroke("#ffffff", 3, 50, 84, 70, 70)


MECHANIC = Mechanic(
    name="ice",
    wording="""
        Meeting `ice` sets the skier's `slide` to {ticks} and adds {push} to `speed`.
        Step 16: if `slide` is above 0, take 1 from it, and for the later steps of this tick `left`, `right` and
        `brake` count as `coast`. This holds in the air too.
    """,
    values={"ticks": Value(1, 4), "push": Value(0, 3)},
    meet=meet,
    steps={16: slide},
    starts={"slide": (0,) * 9 + (1,)},
    draw=draw,
    examples=[
        Example(
            {"ticks": 1, "push": 2}, {"speed": 3}, [("ice", 0, 1)], "coast right right", {"x": 1, "y": 13, "slide": 0}
        )
    ],
)
