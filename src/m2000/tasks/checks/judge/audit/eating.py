"""Does the monster have to reach the skier in order to eat?"""

from collections.abc import Iterator, Sequence

from m2000.tasks.checks.judge.audit.scene import AuditScene, Tally, travels
from m2000.tasks.checks.judge.check_play import summarise
from m2000.tasks.checks.protocol.messages import State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import distance, dodge

STEPS = 6000
ARM_LENGTH = 10.0


class Eating(AuditScene):
    mechanic = "monster"

    def __init__(self, vouchers: Sequence[str]) -> None:
        super().__init__(vouchers)
        self._meals = Tally()

    def play(self, player: Player, seed: int, number: int) -> None:
        before = earlier = player.state
        first_gap = None
        for _ in range(STEPS):
            later = player.step(dodge(earlier) if number % 2 else 0)
            if later.skier.mode == "eaten" or (later.game_over and later.monster):
                reached = first_gap is not None and _had_reached(before, earlier, first_gap)
                self._meals.add(reached, seed, later, f"a tick before, {summarise(earlier)}")
                return
            if later.game_over:
                return
            if later.monster and first_gap is None:
                first_gap = distance(later.monster, later.skier)
            before, earlier = earlier, later

    def settled(self) -> bool:
        return self._meals.held >= 2 or self._meals.broken >= 3

    def accusations(self) -> Iterator[tuple[str, str]]:
        if self._meals.exceeds(1 / 2, least=2):
            yield "eaten-from-afar", self._meals.words("times the skier was eaten with no monster in reach")
        elif not self._meals.held:
            yield self.unseen("the monster never caught the skier")


def _had_reached(before: State, earlier: State, first_gap: float) -> bool:
    if not before.monster or not earlier.monster:
        return False
    strides = distance(before.monster, earlier.monster) + max(map(abs, travels(before, earlier)))
    return distance(earlier.monster, earlier.skier) <= max(ARM_LENGTH + 2 * strides, first_gap / 2)
