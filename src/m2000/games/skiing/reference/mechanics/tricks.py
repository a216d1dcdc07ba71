"""Spins in the air, which pay on landing or end in a fall."""

from ..mechanic import POINTS, Example, Mechanic, Numbers, Tick, Value


def spin(tick: Tick, values: Numbers) -> None:
    skier = tick.skier
    if skier.air > 0 and tick.input in ("left", "right"):
        skier.spin += 1
    elif tick.landed:
        spins, skier.spin = skier.spin, 0
        if spins > values.safe:
            tick.crash(values.down)
        else:
            skier.style += spins * values.bonus


MECHANIC = Mechanic(
    name="tricks",
    wording="""
        Step 14: if `air` is above 0 and the input is `left` or `right`, add 1 to the skier's `spin`. If instead the
        skier has landed in this tick: with `spin` above {safe} it crashes for {down} ticks where it is, and otherwise
        it gains {bonus} times `spin` in `style`; in both cases `spin` becomes 0. Any other crash also sets `spin` to
        0.
    """,
    values={"bonus": POINTS, "safe": Value(1, 3), "down": Value(1, 3)},
    steps={14: spin},
    lost_in_crash=("spin",),
    own_starts={"air": (1, 2, 3), "spin": range(5)},
    examples=[
        Example(
            {"bonus": 10, "safe": 2}, {"speed": 2, "air": 3}, [], "left right right", {"style": 20, "x": 1, "spin": 0}
        ),
        Example({"safe": 1, "down": 2}, {"speed": 2, "air": 1, "spin": 2}, [], "tuck", {"down": 2, "y": 0, "style": 0}),
    ],
)
