"""A scene is one way of playing, and a tally of what the game then did."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import ClassVar

from m2000.games.errors import DriverError
from m2000.tasks.checks.judge.check_play import Connect
from m2000.tasks.checks.judgement import Mechanic
from m2000.tasks.checks.protocol.messages import Obstacle, State
from m2000.tasks.checks.protocol.player import Player

MIN_SEEDS = 2
# Positions may be rounded, and a hit box may reach this far beyond what an obstacle's size says.
ROUNDING = 0.15
REACH = 2.5


@dataclass
class Tally:
    """Occasions on which a rule held or was broken, and the first breach."""

    held: int = 0
    broken: int = 0
    example: str = ""

    def add(self, held: bool, seed: int, state: State, what: object) -> None:
        self.held += held
        self.broken += not held
        if not held and not self.example:
            self.example = f"first on seed {seed}, tick {state.tick}: {what}"

    @property
    def total(self) -> int:
        return self.held + self.broken

    def exceeds(self, share: float, least: int = 3) -> bool:
        return self.broken >= least and self.broken > share * self.total

    def words(self, subject: str) -> str:
        return f"{self.broken} of {self.total} {subject} ({self.example})"


class AuditScene(ABC):
    mechanic: ClassVar[Mechanic]
    setting = "on unseen seeds"

    def __init__(self, vouchers: Sequence[str]) -> None:
        self.vouchers = vouchers
        self.error: str | None = None

    @abstractmethod
    def play(self, player: Player, seed: int, number: int) -> None:
        """Play one game. `number` counts the games of this scene."""

    @abstractmethod
    def settled(self) -> bool:
        """Whether enough has been seen."""

    @abstractmethod
    def accusations(self) -> Iterator[tuple[str, str]]:
        """A code and a message for each rule that the game breaks."""

    def unseen(self, what: str) -> tuple[str, str]:
        return "mechanic-unseen", what + (f"; the driver failed: {self.error}" if self.error else "")


def watch(scene: AuditScene, connect: Connect, seeds: Sequence[int]) -> AuditScene:
    for number, seed in enumerate(seeds):
        if number >= MIN_SEEDS and scene.settled():
            break
        player = None
        try:
            with closing(connect()) as transport:
                player = Player(transport)
                player.init(seed)
                scene.play(player, seed, number)
        except DriverError as error:
            scene.error = str(error)  # what was seen until then still counts
            if player and player.timed_out and number >= MIN_SEEDS:
                break
    return scene


def travels(earlier: State, later: State) -> list[float]:
    """The way downhill, by `y` and by `distanceM`. A game in screen coordinates moves only the latter."""
    moves = (later.skier.y - earlier.skier.y, later.distance_m - earlier.distance_m)
    return [move for move in moves if abs(move) > 1e-6] or [0.0]


def stays_put(obstacle: Obstacle, earlier: State, later: State) -> bool:
    """Whether the later state lists the earlier one's `obstacle` at the same place in the world."""
    lead, moves = obstacle.y - earlier.skier.y, travels(earlier, later)
    return any(
        abs(other.y - later.skier.y - (lead - move)) <= ROUNDING
        for other in later.obstacles
        if other.type == obstacle.type and abs(other.x - obstacle.x) <= ROUNDING
        for move in moves
    )


def was_met(kinds: Collection[str], before: State, earlier: State, later: State) -> bool:
    """Whether the step to `later` could have touched an obstacle that was already in its place in `before`."""
    stride = max(abs(move) for move in (*travels(before, earlier), *travels(earlier, later)))
    swerve = abs(earlier.skier.x - before.skier.x)
    for obstacle in before.obstacles:
        aside = min(abs(obstacle.x - state.skier.x) for state in (earlier, later))
        if obstacle.type not in kinds or aside > obstacle.half_width + REACH + min(swerve, REACH):
            continue
        depth = max(obstacle.half_width, obstacle.height or 0) + REACH
        leads = (obstacle.y - before.skier.y - move for move in travels(before, earlier))
        if any(abs(lead) <= stride + depth for lead in leads) and stays_put(obstacle, before, earlier):
            return True
    return False
