"""One play of a check: processes of the game, the check's numbers, and what was measured."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from m2000.games.connection import Transport
from m2000.tasks.checks.protocol.catalogue import Check
from m2000.tasks.checks.protocol.conditions import Value
from m2000.tasks.checks.protocol.messages import State
from m2000.tasks.checks.protocol.player import Player

Connect = Callable[[], Transport]


class CheckPlay:
    def __init__(self, check: Check, connect: Connect, seed: int) -> None:
        self.check, self.seed = check, seed
        self.measured: dict[str, Value] = {}
        self.places: dict[str, str] = {}
        self._connect = connect
        self._transports: list[Transport] = []
        self._players: list[Player] = []

    def __getitem__(self, name: str) -> Any:
        """One of the check's `given` values."""
        return self.check.given[name]

    @property
    def timed_out(self) -> bool:
        return any(player.timed_out for player in self._players)

    @property
    def started(self) -> bool:
        return any(player.reply for player in self._players)

    def start(self, seed: int | None = None) -> Player:
        """A new process, after `init`."""
        self._transports.append(self._connect())
        player = Player(self._transports[-1])
        self._players.append(player)
        player.init(self.seed if seed is None else seed)
        return player

    def start_challenge(self) -> Player:
        player = self.start()
        self.record(refused=not player.challenge(self["challenge"], self["params"]))
        return player

    def record(self, **values: Value) -> None:
        self.measured.update(values)

    def blame(self, measure: str, state: State, what: str = "") -> None:
        """Note where `measure` first went wrong."""
        self.explain(measure, f"tick {state.tick}: {what or summarise(state)}")

    def explain(self, measure: str, text: str) -> None:
        self.places.setdefault(measure, text)

    def expect(self, measure: str, happened: bool, player: Player) -> bool:
        """Record whether something that the play waited for happened, and where the wait ended if not."""
        self.measured[measure] = happened
        if not happened:
            self.blame(measure, player.state, f"play ended with {summarise(player.state)}")
        return happened

    def close(self) -> None:
        while self._transports:
            self._transports.pop().close()


def summarise(state: State) -> str:
    skier, monster = state.skier, state.monster
    hunter = f", monster {monster.mode} at ({monster.x:g}, {monster.y:g})" if monster else ""
    return f"the skier {skier.mode} at ({skier.x:g}, {skier.y:g}), distanceM {state.distance_m:g}{hunter}"


def mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def variance(values: Sequence[float]) -> float | None:
    centre = mean(values) or 0.0
    return mean([(value - centre) * (value - centre) for value in values])


def percentile(values: Sequence[float], share: float) -> float | None:
    return sorted(values)[int(len(values) * share)] if values else None


def changes(values: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(values)]
