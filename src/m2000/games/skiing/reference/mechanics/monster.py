"""The monster, which hunts the skier from 2000 m on."""

from ..mechanic import Example, Mechanic, Numbers, Tick, Value


def stay_eaten(tick: Tick, values: Numbers) -> None:
    if tick.skier.eaten > 0:
        tick.skip_to = 100


def hunt(tick: Tick, values: Numbers) -> None:
    if (skier := tick.skier).y < 2000:
        return
    if skier.gap == 0:
        skier.gap = values.lead
        return
    skier.gap += skier.y - tick.start - values.pace
    if skier.gap <= 0:
        skier.gap, skier.eaten, skier.speed = 0, 1, 0


MECHANIC = Mechanic(
    name="monster",
    wording="""
        The monster follows `gap` metres behind the skier.
        Step 5: if `eaten` is above 0, skip every later step.
        Step 90, only if `y` is 2000 or more: if `gap` is 0, set it to {lead}. Otherwise add to `gap` what `y` has
        gained since this tick began, and take {pace} from it; if `gap` is then 0 or less, set `gap` and `speed` to 0
        and `eaten` to 1.
    """,
    values={"lead": Value(10, 40, 5), "pace": Value(5, 10)},
    steps={5: stay_eaten, 90: hunt},
    own_starts={"y": range(1990, 2030), "gap": (0, 0, 3, 6, 12)},
    examples=[
        Example({"lead": 10, "pace": 7}, {"y": 1998, "speed": 3}, [], "coast coast", {"gap": 6}),
        Example({"pace": 7}, {"y": 2010, "gap": 7, "down": 3}, [], "coast coast", {"eaten": 1, "down": 2, "tick": 2}),
    ],
)
