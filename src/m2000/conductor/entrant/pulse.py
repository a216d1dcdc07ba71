"""The sign of life of a try that is going on, for other processes to read."""

import json
import time
from contextlib import suppress
from typing import NamedTuple

from m2000.conductor.entrant.context import Context
from m2000.system.files import write_quickly

PULSE_SECONDS = 1.0

_NAME = "pulse.json"


class Pulse(NamedTuple):
    """`latest` is the entrant's latest line, without secrets. `time` is the clock's when this was written."""

    seconds: float
    latest: str
    time: float
    phase: int = 0
    cost_usd: float | None = None
    """What the try has cost so far."""

    @property
    def is_recent(self) -> bool:
        return time.time() - self.time < 15 * PULSE_SECONDS

    @property
    def clock(self) -> str:
        return f"{int(self.seconds // 60)}:{int(self.seconds % 60):02}"

    def __str__(self) -> str:
        return f"{self.clock} {self.latest}".rstrip()


def write_pulse(context: Context, pulse: Pulse) -> None:
    write_quickly(context.logs / _NAME, json.dumps(pulse).encode())


def read_pulse(context: Context) -> Pulse | None:
    with suppress(OSError, ValueError, TypeError):
        return Pulse(*json.loads((context.logs / _NAME).read_bytes()))
    return None
