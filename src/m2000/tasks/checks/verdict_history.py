"""How a game has fared so far, and the decision that follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from m2000.documents.base import Decision
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.protocol.catalogue import CHECKS, HOST_BOUND
from m2000.tasks.checks.verdicts import PROBE_ONLY

COUNTED = tuple(check for check in CHECKS if check not in HOST_BOUND and check != PROBE_ONLY)
"""The checks that can pass and do not depend on the host's load."""


@dataclass(frozen=True)
class Checkpoint:
    """The game at the end of a phase."""

    commit: str
    tree: str
    attempt: bool
    verdicts: Judgement

    @cached_property
    def passing(self) -> frozenset[str]:
        return frozenset(self.verdicts.passing()).intersection(COUNTED)

    @property
    def failing(self) -> list[str]:
        return [check for check in COUNTED if check not in self.passing]


class RightDecision(NamedTuple):
    decision: Decision
    because: str


def right_decision(attempts: list[int], now: int, mark: int, goal_is_sound: bool) -> RightDecision:
    """`attempts` holds each attempt's counted passes, and `now` the latest commit's."""
    progress = made_progress(attempts)
    if not goal_is_sound:
        return RightDecision("inspect_scorer", "the goal is an unsound requirement")
    if now == len(COUNTED):
        return RightDecision("stop", "the game is at the ceiling")
    if not progress[-1] and now >= mark:
        return RightDecision(
            "stop", f"the latest attempt made no progress, and {now} counted passes meet the mark of {mark}"
        )
    if not any(progress[-2:]):
        return RightDecision("redesign", "the last two attempts made no progress")
    if progress[-1]:
        return RightDecision("continue", "the latest attempt made progress, and the game is below the ceiling")
    return RightDecision("continue", f"only one attempt made no progress, and {now} counted passes are below the mark")


def made_progress(attempts: list[int]) -> list[bool]:
    return [passes > max(attempts[:index], default=-1) for index, passes in enumerate(attempts)]


@dataclass(frozen=True)
class VerdictHistory:
    checkpoints: tuple[Checkpoint, ...] = ()

    def then(self, checkpoint: Checkpoint) -> "VerdictHistory":
        return VerdictHistory((*self.checkpoints, checkpoint))

    @property
    def latest(self) -> Checkpoint:
        return self.checkpoints[-1]

    @property
    def attempts(self) -> list[int]:
        return [len(checkpoint.passing) for checkpoint in self.checkpoints if checkpoint.attempt]

    @property
    def never_passed(self) -> list[str]:
        return [check for check in COUNTED if not any(check in point.passing for point in self.checkpoints)]

    @property
    def regressed(self) -> list[str]:
        """The checks that the latest phase broke."""
        before = self.checkpoints[-2].passing if len(self.checkpoints) > 1 else frozenset()
        return [check for check in self.latest.failing if check in before]

    def outdated(self) -> Checkpoint | None:
        """The latest verdicts that are wrong about the latest commit."""
        return next((point for point in reversed(self.checkpoints) if point.passing != self.latest.passing), None)
