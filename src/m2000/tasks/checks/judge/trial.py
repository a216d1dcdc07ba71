"""Playing one check, and keeping apart the game's failures and the judge's own."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import monotonic

import msgspec

from m2000.games.connection import Connection, Traced, Transport
from m2000.games.errors import CrawlingError, DriverError
from m2000.system.cores import on_core
from m2000.system.faults import BenchmarkFault
from m2000.system.processes import Launch
from m2000.tasks.checks.judge.check_play import CheckPlay, Connect
from m2000.tasks.checks.judge.plays import PLAYS
from m2000.tasks.checks.protocol.catalogue import ALL
from m2000.tasks.checks.protocol.conditions import Value


@dataclass(frozen=True)
class Trial:
    """What was measured in one check, or the driver's failure that ended it."""

    check: str
    measured: dict[str, Value] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    timed_out: bool = False
    hopeless: bool = False
    """The driver crawls or never answered `init`, so that other checks would only wait in the same way."""


@dataclass(frozen=True)
class PlaySettings:
    """Where and for how long a game can be played."""

    launch: Launch
    reply_seconds: float
    deadline: float
    check_seconds: float
    trace: Path | None = None

    def connector(self, name: str) -> Connect:
        numbers, deadline = count(1), min(self.deadline, monotonic() + self.check_seconds)

        def connect() -> Transport:
            connection = Connection(self.launch, self.reply_seconds, deadline)
            return Traced(connection, self.trace / f"{name}-{next(numbers)}") if self.trace else connection

        return connect


@contextmanager
def own_faults(subject: str) -> Iterator[None]:
    """Turn whatever the judge did not expect into its own outcome, so that it never counts against a game."""
    try:
        yield
    except BenchmarkFault:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        raise BenchmarkFault(f"the judge failed in {subject}: {type(error).__name__}: {error} ({where})") from error


def play(check: str, connect: Connect, seed_shift: int = 0) -> Trial:
    measuring, error = CheckPlay(ALL[check], connect, ALL[check].seed + seed_shift), None
    hopeless = False
    with own_faults(check):
        try:
            PLAYS[check](measuring)
        except DriverError as failure:
            error = str(failure)
            hopeless = isinstance(failure, CrawlingError) or (measuring.timed_out and not measuring.started)
        except (msgspec.DecodeError, RecursionError) as failure:  # in a field that only canonical text reads
            error = f"a state has no canonical text: {failure}"
        finally:
            measuring.close()
    return Trial(check, measuring.measured, measuring.places, error, measuring.timed_out, hopeless)


def play_at(settings: PlaySettings, check: str, seed_shift: int, core: int) -> Trial:
    with on_core(core):
        return play(check, settings.connector(check), seed_shift)
