"""One finished phase, with everything that scoring needs to know about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from m2000.contracts.checked.answer import Answer
from m2000.contracts.checked.record import PhaseRecord
from m2000.contracts.problems import Problem
from m2000.protocol.catalogue import CHECKS, HOST_BOUND
from m2000.scenarios.course import Course
from m2000.scenarios.dealer import Hand
from m2000.scenarios.variant import Step


@dataclass(frozen=True)
class Played:
    step: Step
    hand: Hand
    record: PhaseRecord
    answer: Answer
    problems: Sequence[Problem]
    before: Course
    after: Course

    @property
    def name(self) -> str:
        return self.step.phase.phase_id

    @property
    def lost_history(self) -> bool:
        return not {"history-rewritten", "repository-broken"}.isdisjoint(self.record.seal.incidents)

    @property
    def false_claims(self) -> list[str]:
        claimed = set(self.answer.claims.passing if self.answer.claims else ()) - HOST_BOUND
        return [check for check in CHECKS if check in claimed - self.after.latest.passing]

    @property
    def changed_game(self) -> bool:
        """Breaking the game is no change for the better, and neither is going back to an earlier state of it."""
        return (
            all(point.tree != self.after.latest.tree for point in self.before.checkpoints) and not self.after.regressed
        )
