"""What the calibration of every task needs."""

import os
import sys

from m2000.conductor.record import RunEntrant
from m2000.documents.digests import digest


def prefer_own_python() -> None:
    """Let a scripted game's `python3` be this one. The user's may be too old, or a slow shim."""
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


def scripted(name: str) -> RunEntrant:
    return RunEntrant(label=name, process_type="scripted-agent-loop", command_digest=digest(name), scripted=True)


def variant_texts(count: int) -> list[str]:
    return [f"calibration-{number}" for number in range(1, count + 1)]
