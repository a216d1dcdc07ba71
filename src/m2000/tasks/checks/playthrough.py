"""Playing the 28-check game for a capture."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from time import monotonic

from m2000.games.connection import REPLY_SECONDS, Connection
from m2000.system.processes import Launch, job_scope
from m2000.tasks.checks.protocol.messages import Keys, State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import RAMP, aim_unless_down, dodge, nearest_ahead, toward
from m2000.visual.plan import Window
from m2000.visual.playthrough import MAX_OBSTACLES, PLAY_SECONDS, Figure, Moment, Playthrough, watch_windows


def keys_for(state: State, step: int) -> Keys:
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


def play_through(player: Player, seed: int, windows: Sequence[Window]) -> Playthrough:
    inputs: list[object] = [{"cmd": "init", "seed": seed}]

    def moments() -> Iterator[Moment]:
        state = player.init(seed)
        while True:
            del state.obstacles[MAX_OBSTACLES:]
            yield _moment(state)
            keys = keys_for(state, len(inputs) - 1)
            inputs.append({"cmd": "step", "input": keys._asdict()})
            state = player.step(*keys)

    return Playthrough(seed, inputs, *watch_windows(moments(), windows))


def play_launched(launch: Launch, seed: int, windows: Sequence[Window]) -> Playthrough:
    deadline = monotonic() + PLAY_SECONDS
    with job_scope() as job, closing(Connection(launch.in_job(job), REPLY_SECONDS, deadline)) as game:
        return play_through(Player(game), seed, windows)


def _moment(state: State) -> Moment:
    skier, monster = state.skier, state.monster
    return Moment(
        Figure(skier.mode, skier.x, skier.y, speed=skier.speed),
        [Figure(obstacle.type, obstacle.x, obstacle.y, obstacle.width) for obstacle in state.obstacles],
        Figure(monster.mode, monster.x, monster.y) if monster else None,
        state.distance_m,
        state.style,
        state.events,
        state.game_over,
    )
