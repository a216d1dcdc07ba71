"""The judge's ways of steering, and the geometry of passing an obstacle."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from m2000.tasks.checks.protocol.messages import SOLID, Keys, Monster, Obstacle, Skier, State

RAMP = frozenset({"ramp"})
Body = Skier | Obstacle | Monster


def distance(one: Body, other: Body) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def nearest_ahead(state: State, kinds: Collection[str]) -> Obstacle | None:
    line, least, nearest = state.skier.y, math.inf, None
    for obstacle in state.obstacles:
        if line <= obstacle.y < least and obstacle.type in kinds:
            least, nearest = obstacle.y, obstacle
    return nearest


def toward(state: State, x: float) -> int:
    offset = x - state.skier.x
    return (offset > 0.25) - (offset < -0.25)


def aim(state: State, kinds: Collection[str] = SOLID) -> int:
    target = nearest_ahead(state, kinds)
    return toward(state, target.x) if target else 0


def aim_unless_down(state: State, kinds: Collection[str] = SOLID) -> int:
    return 0 if state.skier.mode == "crashed" else aim(state, kinds)


def graze(state: State) -> int:
    target = nearest_ahead(state, SOLID)
    if target is None:
        return 0
    side = -1 if state.skier.x <= target.x else 1
    return toward(state, target.x + side * (target.half_width + 0.5))


def dodge(state: State) -> int:
    skier = state.skier
    threats = [o for o in state.obstacles if 0 <= o.y - skier.y < 16 and abs(o.x - skier.x) < 4]
    if not threats:
        return 0
    return -1 if min(threats, key=lambda threat: threat.y).x >= skier.x else 1


def flee(state: State) -> int:
    return (state.monster.x < state.skier.x) - (state.monster.x > state.skier.x) if state.monster else 0


def patterned(pattern: Mapping[str, Any], steps: int) -> Iterator[Keys]:
    """The keys of a catalogue pattern."""
    steer, boost, jump = pattern["steer"], pattern.get("boost"), pattern.get("jump")
    for t in range(steps):
        yield Keys(steer[t % len(steer)], boost is not None and t % boost == 0, jump is not None and t % jump == 0)


def crossed(candidates: Iterable[Obstacle], earlier: State, later: State) -> list[Obstacle]:
    """Those `candidates`, of the earlier state, that the skier passed on the way to the later one."""
    start, end = earlier.skier.y, later.skier.y
    if abs(end - start) > 1e-6:
        return [obstacle for obstacle in candidates if start < obstacle.y < end or end < obstacle.y < start]
    return [
        obstacle
        for obstacle in candidates
        if _between(obstacle.y, earlier.distance_m + start, later.distance_m + end)
        or _between(start, obstacle.y, _twin(obstacle, later).y)
    ]


def _between(value: float, one: float, other: float) -> bool:
    return one < value < other or other < value < one


def _twin(obstacle: Obstacle, later: State) -> Obstacle:
    alike = [other for other in later.obstacles if other.type == obstacle.type and abs(other.x - obstacle.x) < 5]
    return min(alike, key=lambda other: distance(obstacle, other), default=obstacle)
