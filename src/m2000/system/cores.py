"""The machine's cores. Two processes that take turns run about twice as fast on one core as on two."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_WORKERS = 8


def free_cores() -> list[int]:
    """The cores to work on. The first is the one that the system chose for this process, so it is likely idle."""
    if sys.platform != "linux":
        return list(range(min(os.cpu_count() or 1, MAX_WORKERS)))
    here = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[36])
    return sorted(os.sched_getaffinity(0), key=lambda core: (core < here, core))[:MAX_WORKERS]


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Keep this thread, and the processes that it starts, on one core."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
