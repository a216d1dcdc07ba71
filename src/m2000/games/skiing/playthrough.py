"""Skiing a season's game down a whole slope, for a capture. Each tick is a scene of one input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from time import monotonic
from typing import Any

from m2000.games.dice import Dice
from m2000.games.skiing.driver import SceneDriver
from m2000.games.skiing.reference.mechanic import Numbers
from m2000.games.skiing.reference.rules import MECHANICS
from m2000.games.skiing.reference.scene import LANES, Fields, Scene, Thing
from m2000.games.variant import Variant
from m2000.system.processes import Launch, job_scope
from m2000.visual.camera import usual_width
from m2000.visual.plan import Window
from m2000.visual.playthrough import PLAY_SECONDS, Figure, Moment, Playthrough, watch_windows

LANE_METRES = 4
SIGHT = 60

_AVOIDED = ("tree", "rock", "dog")


def ski_down(launch: Launch, seed: int, windows: Sequence[Window]) -> Playthrough:
    sent: list[object] = []
    with job_scope() as job, closing(SceneDriver(launch.in_job(job), monotonic() + PLAY_SECONDS)) as driver:
        slope = _slope(Dice(Variant(str(seed)), "slope"), [kind for kind in MECHANICS if _knows(driver, kind)])

        def moments() -> Iterator[Moment]:
            skier = {"x": 4, "speed": 3}
            while True:
                y = skier.get("y", 0)
                near = [each for each in slope if y - SIGHT * 0.6 < each.y < y + SIGHT]
                seen = [(each, MECHANICS[each.kind].place(each, skier.get("tick", 0))) for each in near]
                yield moment_of(skier, [at for _, at in seen])
                given = _input(skier, [at for _, at in seen])
                scene = Scene(skier, tuple(each for each, at in seen if -3 < at.y - y < 20), (given,))
                sent.append(scene.to_wire())
                [skier] = driver.states(scene)

        return Playthrough(seed, sent, *watch_windows(moments(), windows), mechanic_art(), lists_passed=True)


def mechanic_art() -> dict[str, Callable[[Any], object]]:
    return {kind: mechanic.draw for kind, mechanic in MECHANICS.items() if mechanic.draw}


def moment_of(state: Fields, objects: Iterable[Thing]) -> Moment:
    skier = Numbers(state)
    mode = "eaten" if skier.eaten else "crashed" if skier.down else "airborne" if skier.air else "skiing"
    monster = Figure("eating" if skier.eaten else "chasing", LANE_METRES * skier.x, skier.y - skier.gap)
    return Moment(
        skier=Figure(mode, LANE_METRES * skier.x, skier.y, speed=skier.speed),
        obstacles=[
            Figure(each.kind, LANE_METRES * each.x, each.y, usual_width(each.kind) * (0.7 + 0.15 * each.size))
            for each in objects
        ],
        monster=monster if skier.gap or skier.eaten else None,
        distance_m=skier.y,
        style=skier.style,
        events=[],
        game_over=bool(skier.eaten),
    )


def _knows(driver: SceneDriver, kind: str) -> bool:
    """Whether the game reacts to that kind of object. The slope shows only those."""
    if not (mechanic := MECHANICS[kind]).meet:
        return False
    moved, skier = mechanic.place(Thing(kind, 4, 103), 1), {"x": 4, "y": 100, "speed": 5, "tired": 1}
    thing = Thing(kind, 8 - moved.x, 103)
    return driver.states(Scene(skier, (thing,), ("coast",) * 2)) != driver.states(Scene(skier, (), ("coast",) * 2))


def _slope(dice: Dice, kinds: Sequence[str]) -> list[Thing]:
    common = [*kinds, *["tree"] * (1 + len(kinds) // 3)]
    rows = range(15, 2300, 4)
    return [
        Thing(dice.pick(common), dice.pick(range(LANES)), y + dice.pick(range(3)), dice.pick((1, 2, 3))) for y in rows
    ]


def _input(state: Fields, objects: Sequence[Thing]) -> str:
    """Steer for the nearest object that is worth meeting, spin in the air, and wait for the monster."""
    skier = Numbers(state)
    if skier.gap:
        return "brake" if skier.y > 2015 else "tuck"
    if skier.air > 1:
        return "left" if skier.spin == 0 else "coast"
    ahead = [each for each in objects if each.y > skier.y]
    blocked = {each.x for each in ahead if each.kind in _AVOIDED and each.y <= skier.y + skier.speed + 3}
    goals = [
        each for each in ahead if each.kind not in _AVOIDED and abs(each.x - skier.x) * skier.speed <= each.y - skier.y
    ]
    goal = min(goals, key=lambda each: each.y).x if goals else 4
    lanes = [x for x in (skier.x, skier.x - 1, skier.x + 1) if 0 <= x < LANES and x not in blocked] or [skier.x]
    lane = skier.x if skier.speed < 4 and skier.x in lanes else min(lanes, key=lambda x: abs(x - goal))
    straight = "brake" if skier.tired > 1 and skier.speed > 5 else "tuck" if skier.speed < 6 else "coast"
    return {skier.x - 1: "left", skier.x + 1: "right"}.get(lane, straight)
