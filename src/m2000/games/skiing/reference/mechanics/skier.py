"""The skier: the steps of a tick that every game has."""

from ..mechanic import AFTER_SKIING, Example, Mechanic, Numbers, Tick, Value
from ..quirks import Meeting
from ..scene import LANES

_STEERING = {"left": -1, "right": 1}


def begin(tick: Tick, values: Numbers) -> None:
    tick.skier.tick += 1


def lie(tick: Tick, values: Numbers) -> None:
    if tick.skier.down > 0:
        tick.skier.down -= 1
        tick.skip_to = AFTER_SKIING


def sink(tick: Tick, values: Numbers) -> None:
    if tick.skier.air > 0:
        tick.skier.air -= 1
        tick.landed = tick.skier.air == 0


def control(tick: Tick, values: Numbers) -> None:
    if (skier := tick.skier).air == 0:
        skier.x += _STEERING.get(tick.input, 0)
        skier.speed += {"tuck": values.tuck, "brake": -values.brake}.get(tick.input, 0)
        skier.air = values.jump if tick.input == "jump" else 0


def keep_in_bounds(skier: Numbers, slowest: int, fastest: int) -> None:
    skier.x, skier.speed = min(max(skier.x, 0), LANES - 1), min(max(skier.speed, slowest), fastest)


def move(tick: Tick, values: Numbers) -> None:
    keep_in_bounds(tick.skier, 1, values.top)
    tick.skier.y += tick.skier.speed


def meet_objects(tick: Tick, values: Numbers) -> None:
    skier = tick.skier
    tick.reach, tick.lane, tick.flying = skier.y, skier.x, skier.air > 0
    for thing in tick.passed() if tick.objects else ():
        mechanic, own = tick.active[thing.kind]
        if tick.meets_more and thing.x == tick.lane and mechanic.meet and (mechanic.tall or skier.air == 0):
            meeting = Meeting(thing.kind, tick.given, skier.speed, thing.x, thing.y, thing.size)
            mechanic.meet(tick, own, thing)
            keep_in_bounds(skier, 0, values.top)
            if thing.size and (effect := tick.quirk_for(meeting)):
                setattr(skier, effect.field, getattr(skier, effect.field) + effect.amount)
                keep_in_bounds(skier, 0, values.top)


MECHANIC = Mechanic(
    name="skier",
    wording="""
        Step 1: add 1 to `tick`.
        Step 10: if `down` is above 0, take 1 from it and skip to step 80.
        Step 12: if `air` is above 0, take 1 from it; if that makes it 0, the skier has *landed* in this tick.
        Step 20: only if `air` is 0, the input acts: `left` takes 1 from `x`, `right` adds 1 to `x`, `tuck` adds
        {tuck} to `speed`, `brake` takes {brake} from `speed`, `jump` sets `air` to {jump}, and `coast` does nothing.
        Step 40: bring `x` within 0 to 8 and `speed` within 1 to {top}; then add `speed` to `y`.
        Step 50: the skier meets objects, as the section on meetings says.
    """,
    values={"top": Value(7, 10), "tuck": Value(1, 3), "brake": Value(1, 3), "jump": Value(1, 3)},
    steps={1: begin, 10: lie, 12: sink, 20: control, 40: move, 50: meet_objects},
    starts={"air": (0,) * 11 + (2,)},
    own_starts={"speed": range(3, 11)},
    examples=[
        Example({"top": 7, "tuck": 2}, {"speed": 4}, [], "tuck tuck left", {"x": 0, "y": 20, "speed": 7, "tick": 3}),
        Example({"jump": 2, "brake": 3}, {"speed": 3}, [], "jump right brake", {"x": 0, "y": 7, "speed": 1, "air": 0}),
        Example({}, {"down": 1}, [], "right right", {"x": 1, "y": 1, "down": 0}),
    ],
)
