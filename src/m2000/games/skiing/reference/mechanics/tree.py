"""Trees, which no jump clears."""

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.style -= values.cost
    tick.crash(values.down, thing)


MECHANIC = Mechanic(
    name="tree",
    wording="A `tree` is tall. Meeting one takes {cost} from `style`, and the skier crashes for {down} ticks.",
    values={"cost": POINTS, "down": Value(1, 3)},
    meet=meet,
    tall=True,
    examples=[
        Example(
            {"cost": 15, "down": 2}, {"speed": 5}, [("tree", 0, 3)], "jump", {"y": 3, "down": 2, "air": 0, "style": -15}
        ),
    ],
)
