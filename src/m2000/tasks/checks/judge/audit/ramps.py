"""Is it ramps that put the skier in the air?"""

from collections.abc import Iterator, Sequence

from m2000.tasks.checks.judge.audit.scene import REACH, AuditScene, Tally, travels, was_met
from m2000.tasks.checks.judge.check_play import summarise
from m2000.tasks.checks.protocol.messages import State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import RAMP, aim_unless_down

STEPS = 2000
FLIGHTS_A_SEED = 3


class Ramps(AuditScene):
    mechanic = "ramps"

    def __init__(self, vouchers: Sequence[str]) -> None:
        super().__init__(vouchers)
        self._flights = Tally()

    def play(self, player: Player, seed: int, number: int) -> None:
        before, earlier = player.state, player.step()
        enough = self._flights.total + FLIGHTS_A_SEED
        for _ in range(STEPS):
            # Some ramps work only with the jump key, so every other game presses it on them.
            jump = number % 2 == 1 and _is_on_ramp(before, earlier)
            later = player.step(aim_unless_down(earlier, RAMP), jump=jump)
            if later.skier.mode == "airborne" and earlier.skier.mode != "airborne":
                if was_met(RAMP, before, earlier, later):
                    self._flights.held += 1
                elif not jump and not was_met({"mogul"}, before, earlier, later):
                    self._flights.add(False, seed, later, summarise(later))
            if later.game_over or self._flights.total >= enough:
                return
            before, earlier = earlier, later

    def settled(self) -> bool:
        return self._flights.total >= 2 * FLIGHTS_A_SEED

    def accusations(self) -> Iterator[tuple[str, str]]:
        if self._flights.exceeds(1 / 3):
            yield "flight-without-ramp", self._flights.words("take-offs had no ramp, mogul or jump")
        elif not self._flights.held:
            yield self.unseen("no ramp ever launched the skier")


def _is_on_ramp(before: State, state: State) -> bool:
    reach = max(travels(before, state)) + REACH
    return any(
        o.type == "ramp" and abs(o.y - state.skier.y) <= reach and abs(o.x - state.skier.x) <= o.half_width + 1
        for o in state.obstacles
    )
