"""Moguls: bumps that cost speed and earn style."""

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value
from ..scene import Thing


def meet(tick: Tick, values: Numbers, thing: Thing) -> None:
    tick.skier.speed -= values.slow
    tick.skier.style += values.bonus


MECHANIC = Mechanic(
    name="mogul",
    wording="Meeting a `mogul` takes {slow} from `speed` and adds {bonus} to `style`.",
    values={"slow": Value(1, 4), "bonus": POINTS},
    meet=meet,
    examples=[Example({"slow": 2, "bonus": 10}, {"speed": 5}, [("mogul", 0, 5)], "coast coast", {"y": 8, "style": 10})],
)
