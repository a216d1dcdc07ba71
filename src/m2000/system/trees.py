"""Removing and copying folders whose content is somebody else's: deep, unreadable, or full of pipes and links."""

import os
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from m2000.system.faults import BenchmarkFault


def _attempt(*command: str | Path) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def remove(path: Path) -> None:
    if os.path.lexists(path) and not _attempt("rm", "-rf", "--", path):
        _attempt("chmod", "-R", "u+rwx", path)
        if not _attempt("rm", "-rf", "--", path):
            raise BenchmarkFault(f"{path} cannot be removed")


def copy_entries(source: Path, target: Path, but: Collection[str] = ()) -> bool:
    """Copy what `source` holds, with times and links as they are. Returns whether all of it could be copied."""
    target.mkdir(parents=True, exist_ok=True)
    entries = [entry for entry in source.absolute().iterdir() if entry.name not in but]
    batches = [entries[start : start + 500] for start in range(0, len(entries), 500)]
    return all(_attempt("cp", "-RPp", *batch, target) for batch in batches)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=parent))
    try:
        yield folder
    finally:
        remove(folder)
