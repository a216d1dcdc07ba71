"""A take: one seed played by a fixed pilot, and the states that its windows show."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from m2000.contracts.capture import LAST_TICK, Window
from m2000.driver.player import Player
from m2000.driver.steering import RAMP, aim_unless_down, dodge, nearest_ahead, toward
from m2000.protocol.messages import Keys, Skier, State

AFTERMATH_TICKS = 14
MAX_OBSTACLES = 2000


class Spot(NamedTuple):
    skier: Skier
    distance: float


class Shot(NamedTuple):
    window: Window
    step: int
    state: State


class Take(NamedTuple):
    """`keys[n]` leads from `path[n]` to `path[n + 1]`."""

    seed: int
    keys: list[Keys]
    path: list[Spot]
    shots: list[Shot]


def pilot(state: State, step: int) -> Keys:
    """Slalom, take a ramp, crash; from step 360 on, race to the monster and let it catch up."""
    beat = step % 120
    if state.monster:
        return Keys(aim_unless_down(state))
    if step >= 360:
        return Keys(dodge(state), boost=True)
    if beat < 40:
        return Keys(dodge(state) or (1, -1, -1, 1)[beat // 5 % 4])
    if beat < 90:
        ramp = nearest_ahead(state, RAMP)
        return Keys(toward(state, ramp.x) if ramp else dodge(state), jump=state.skier.mode == "airborne")
    return Keys(aim_unless_down(state))


def play(player: Player, seed: int, windows: Sequence[Window]) -> Take:
    spans = {
        window.name: range(window.start, window.start + window.ticks) for window in windows if window.start is not None
    }
    kept: dict[str, deque[Shot]] = {window.name: deque(maxlen=window.ticks) for window in windows}
    state, keys, path, over = player.init(seed), list[Keys](), list[Spot](), 0
    for step in range(LAST_TICK + 1):
        path.append(Spot(state.skier, state.distance_m))
        del state.obstacles[MAX_OBSTACLES:]
        for window in windows:
            if over <= AFTERMATH_TICKS if window.start is None else step in spans[window.name]:
                kept[window.name].append(Shot(window, step, state))
        over += bool(over or state.game_over)
        ended = over > AFTERMATH_TICKS or len(spans) == len(windows)
        if step == LAST_TICK or (ended and all(step + 1 >= span.stop for span in spans.values())):
            break
        keys.append(pilot(state, step))
        state = player.step(*keys[-1])
    return Take(seed, keys, path, [shot for shots in kept.values() for shot in shots])
