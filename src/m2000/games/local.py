"""Building and playing a game in the user's own folder, which the sandbox must leave as it is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from m2000.documents.digests import name_for
from m2000.documents.problems import InputError, bad_input
from m2000.games.build import GameFolder, cargo_run_at
from m2000.games.manifest import Driver
from m2000.system.locks import locked
from m2000.system.places import cache_folder, plain_environment
from m2000.system.trees import copy_entries, remove

KEPT_BUILDS = 8


@contextmanager
def local_game_folder(folder: Path, driver: Driver, sandboxed: bool) -> Iterator[GameFolder]:
    """A cargo game is built in a copy whose `target/` is kept, so that the next build is incremental."""
    if not sandboxed:
        yield GameFolder(folder, dict(os.environ), sandboxed=False)
    elif cargo_run_at(driver) is None:
        yield GameFolder(folder.resolve(), plain_environment(), sandboxed=True)
    else:
        copy = cache_folder() / "builds" / name_for(str(folder))
        with locked(copy):
            for entry in copy.iterdir():
                if entry.name != "target":
                    remove(entry)
            if not copy_entries(folder, copy, but=("target", ".git")):
                raise bad_input(folder, "could not be copied for the build", "Check its permissions and the free space")
            _evict(copy.parent)
            yield GameFolder(copy, plain_environment(), sandboxed=True)


def _evict(builds: Path) -> None:
    with suppress(FileNotFoundError, InputError):  # another process is evicting, or is using the build
        for old in sorted(builds.iterdir(), key=os.path.getmtime)[:-KEPT_BUILDS]:
            with locked(old, wait=False):
                remove(old)
