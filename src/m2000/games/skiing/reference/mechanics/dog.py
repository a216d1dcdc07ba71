"""Dogs, which wander across the slope and trip a slow skier."""

from typing import TYPE_CHECKING

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen


def place(thing: Thing, tick: int) -> Thing:
    return thing._replace(x=thing.x + (0, 1, 2, 1, 0, -1, -2, -1)[tick % 8])


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    if tick.skier.speed <= values.trip:
        tick.crash(1, thing)
    else:
        tick.skier.speed -= values.slow
    tick.skier.style -= values.cost


def draw(pen: "Pen") -> None:
    pen.stroke("#9a6232", 20, 32, 64, 64, 64)
    for x in (28, 38, 58, 68):
        pen.stroke("#7a4a22", 6, x, 68, x, 86)
    pen.stroke("#7a4a22", 5, 24, 60, 12, 44)
    pen.oval("#b8783f", 76, 50, 14, 12)
    pen.oval("#5a3416", 68, 48, 5, 10)
    pen.oval("#1d2b3f", 90, 52, 4)


MECHANIC = Mechanic(
    name="dog",
    wording="""
        A `dog` wanders: its `x` in a tick is its listed `x` plus 0, 1, 2, 1, 0, -1, -2 or -1, when `tick` (after step
        1) modulo 8 is 0, 1, ... or 7. It may stray off the slope. Meeting one takes {cost} from `style`. If `speed`
        is {trip} or less, the skier crashes for 1 tick; otherwise {slow} is taken from `speed`.
    """,
    values={"cost": POINTS, "trip": Value(1, 4), "slow": Value(1, 3)},
    meet=meet,
    place=place,
    draw=draw,
    examples=[
        Example({"cost": 5, "trip": 2, "slow": 1}, {"speed": 4}, [("dog", -1, 2)], "coast", {"speed": 3, "style": -5}),
        Example({"trip": 4}, {"speed": 4, "tick": 5}, [("dog", 2, 2)], "coast", {"down": 1, "y": 2}),
    ],
)
