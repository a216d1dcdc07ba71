"""Snowboarders, who cut across the slope and must be overtaken at speed."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import LANES, Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def place(thing: Thing, tick: int) -> Thing:
    return thing._replace(x=(thing.x + tick) % LANES)


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    if tick.skier.speed >= values.overtake:
        tick.skier.style += values.bonus
    else:
        tick.crash(values.down, thing)


def draw(pen: "Pen") -> None:
    pen.stroke("#7d3fc4", 8, 20, 90, 80, 80)
    pen.stroke("#1d2b3f", 8, 38, 84, 48, 62, 62, 80)
    pen.stroke("#58b53c", 18, 48, 58, 52, 42)
    pen.stroke("#3f8f28", 6, 24, 52, 50, 42, 78, 36)
    pen.oval("#f6c9a0", 54, 26, 9)
    pen.shape("#f29900", 44, 23, 48, 14, 60, 14, 64, 23)


MECHANIC = Mechanic(
    name="boarder",
    wording="""
        A `boarder` cuts across the slope: its `x` in a tick is its listed `x` plus `tick` (after step 1), modulo 9,
        so from 0 to 8. Meeting one with a `speed` of {overtake} or more adds {bonus} to `style`; at a lower speed the
        skier crashes for {down} ticks.
    """,
    values={"overtake": Value(2, 6), "bonus": POINTS, "down": Value(1, 3)},
    meet=meet,
    place=place,
    draw=draw,
    examples=[
        Example({"overtake": 4, "bonus": 10}, {"speed": 4}, [("boarder", 7, 6)], "coast coast", {"style": 10}),
        Example({"overtake": 5, "down": 2}, {"speed": 4}, [("boarder", 7, 7)], "coast coast", {"y": 7, "down": 2}),
    ],
)
