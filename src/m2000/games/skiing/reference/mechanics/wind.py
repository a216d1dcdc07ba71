"""Wind, which carries a skier in the air and slows one on the ground."""

from ..mechanic import Example, Mechanic, Numbers, Tick, Value


def blow(tick: Tick, values: Numbers) -> None:
    skier = tick.skier
    if skier.air > 0:
        skier.x += values.drift * (1 if skier.y // 100 % 2 == 0 else -1)
    elif skier.tick % values.period == 0 and tick.input != "tuck":
        skier.speed -= values.drag


MECHANIC = Mechanic(
    name="wind",
    wording="""
        Step 30: if `air` is above 0, the wind adds {drift} to `x` when `y` divided by 100 and rounded down is even,
        and takes as much from `x` when that is odd. If `air` is 0, `tick` is a multiple of {period} and the input
        does not count as `tuck`, it takes {drag} from `speed`.
    """,
    values={"drift": Value(1, 3), "period": Value(3, 7), "drag": Value(1, 3)},
    steps={30: blow},
    own_starts={"air": (0, 0, 2)},
    examples=[
        Example({"drift": 2}, {"x": 4, "y": 150, "speed": 3}, [], "jump", {"x": 2}),
        Example({"period": 3, "drag": 2}, {"speed": 5, "tick": 1}, [], "coast coast", {"speed": 3, "y": 8}),
    ],
)
