"""Timing whole commands."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
M2000 = str(Path(sys.executable).with_name("m2000"))


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def cost(*command: object, cwd: Path | None = None) -> Cost:
    """Wall time and the peak memory of the largest process of one command, which must succeed."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([str(part) for part in command], cwd=cwd, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
