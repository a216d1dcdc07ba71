"""What the calibration of every task needs."""

import os
import sys

from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec
from m2000.conductor.opening import describe_entrant
from m2000.conductor.stored.record import RunEntrant


def prefer_own_python() -> None:
    """Let a scripted game's `python3` be this one. The user's may be too old, or a slow shim."""
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


def script_spec(name: str, sandboxed: bool = False, command: str | None = None) -> RunSpec:
    """A script without a `command` works inside this process."""
    entrant = Entrant(name, "scripted-agent-loop", command, scripted=True, known_as=name)
    return RunSpec(entrant=entrant, isolation=Isolation(sandboxed))


def scripted(name: str) -> RunEntrant:
    return describe_entrant(script_spec(name))


def variant_texts(count: int) -> list[str]:
    return [f"calibration-{number}" for number in range(1, count + 1)]
