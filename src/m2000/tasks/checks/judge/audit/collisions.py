"""Are obstacles real, and are they what the skier crashes into?"""

from collections.abc import Iterator, Sequence

from m2000.tasks.checks.judge.audit.scene import REACH, AuditScene, Tally, stays_put, travels, was_met
from m2000.tasks.checks.judge.check_play import summarise
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.protocol.messages import SOLID, Obstacle, State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import aim_unless_down, dodge, nearest_ahead

STEPS = 2000
CRASHES_A_SEED = 6
# Games may shield a skier who has just got up or landed, and may notice a hit a tick or two late.
GRACE_TICKS = 30
LATE_TICKS = 2
DEAD_CENTRE = 0.5

_HARMFUL = SOLID | {"mogul"}


class Collisions(AuditScene):
    mechanic = "collisions"

    def __init__(self, vouchers: Sequence[str], boost: bool = False, challenge_of: str | None = None) -> None:
        super().__init__(vouchers)
        self._boost = boost
        self._given = CHECKS[challenge_of].given if challenge_of else None
        if self._given:
            self.setting += f", in the `{self._given['challenge']}` challenge,"
        elif boost:
            self.setting += ", with boost,"
        self._crashes, self._fixed, self._head_on = Tally(), Tally(), Tally()

    def play(self, player: Player, seed: int, number: int) -> None:
        if self._given:
            player.challenge(self._given["challenge"], self._given["params"])
        before, earlier = player.state, player.step(boost=self._boost)
        upright, enough = GRACE_TICKS, self._crashes.total + CRASHES_A_SEED
        struck: tuple[Obstacle, int] | None = None
        for step in range(STEPS):
            # Every other game starts by avoiding obstacles: crashes that come anyway have no cause.
            steer = dodge(earlier) if number % 2 and step < 150 else aim_unless_down(earlier)
            later = player.step(steer, self._boost)
            target = nearest_ahead(earlier, SOLID)
            if target and later.skier.mode == "skiing" and _is_well_ahead(target, earlier, later):
                self._fixed.add(stays_put(target, earlier, later), seed, later, f"the {target} moved or vanished")
            if later.skier.mode == "crashed" and earlier.skier.mode == "skiing":
                caused = was_met(_HARMFUL, before, earlier, later)
                self._crashes.add(caused, seed, later, summarise(later))
                self._head_on.held += caused
                struck = None
            elif struck and step >= struck[1]:
                self._head_on.add(False, seed, later, f"the skier went through the {struck[0]}")
                struck = None
            upright = upright + 1 if later.skier.mode == "skiing" else 0
            if target and not struck and upright > GRACE_TICKS and _went_through(target, earlier, later):
                struck = target, step + LATE_TICKS
            if later.game_over or self._crashes.total >= enough:
                return
            before, earlier = earlier, later

    def settled(self) -> bool:
        return self._crashes.total >= 2 * CRASHES_A_SEED

    def accusations(self) -> Iterator[tuple[str, str]]:
        if self._fixed.exceeds(1 / 3, least=20):
            yield "obstacles-move", self._fixed.words("looks at the next obstacle found it out of place")
        if self._crashes.exceeds(1 / 3):
            yield "crash-without-obstacle", self._crashes.words("crashes had no obstacle in place two ticks before")
        # A game that tests only where each step ends misses many hits. That is weak, not fake, unless AC17 passed.
        if self._head_on.exceeds(1 / 3 if self._boost else 3 / 4):
            yield "no-crash-head-on", self._head_on.words("head-on hits did not crash")
        elif not self._crashes.held and not self._crashes.exceeds(1 / 3):
            yield self.unseen("the skier never crashed into an obstacle")


def _is_well_ahead(obstacle: Obstacle, earlier: State, later: State) -> bool:
    stride = max(travels(earlier, later))
    return stride > 0 and obstacle.y - earlier.skier.y > stride + REACH


def _went_through(obstacle: Obstacle, earlier: State, later: State) -> bool:
    centre = min(DEAD_CENTRE, obstacle.half_width / 2)
    centred = all(abs(obstacle.x - state.skier.x) <= centre for state in (earlier, later))
    return centred and 0 < obstacle.y - earlier.skier.y <= travels(earlier, later)[0]
