"""Naming files and folders by SHA-256."""

import hashlib
import json
import os
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from m2000.documents.digests import digest
from m2000.system.places import PACKAGE

LITTER = frozenset({".git", "__pycache__", ".DS_Store"})


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return "sha256:" + hashlib.file_digest(stream, "sha256").hexdigest()


def files_in(folder: Path) -> dict[str, Path]:
    """The files under `folder` by name, without what git, Python and file managers leave there."""
    found: dict[str, Path] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - LITTER
        found |= {Path(parent, name).relative_to(folder).as_posix(): Path(parent, name) for name in set(names) - LITTER}
    return {name: found[name] for name in sorted(found) if found[name].is_file()}


def folder_digest(folder: Path) -> str:
    return digest(json.dumps([(name, file_digest(path)) for name, path in files_in(folder).items()]))


@cache
def code_digest(*folders: str) -> str:
    """A digest of the named folders of m2000's own source and data.

    It keys caches, and is never stored with a result.
    """
    return digest(" ".join(folder_digest(PACKAGE / folder) for folder in folders))


def file_states(*paths: Path) -> str:
    """A value that changes when any file at or below `paths` does.

    It reads none of them, and holds only on this machine.
    """
    states, waiting = [], [os.path.abspath(path) for path in paths]
    while waiting:
        with suppress(OSError):
            status = os.lstat(path := waiting.pop())
            if stat.S_ISDIR(status.st_mode):
                waiting += (f"{path}/{name}" for name in sorted(os.listdir(path)))
            else:
                states.append(f"{path} {status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}")
    return hashlib.sha256(os.fsencode("\n".join(states))).hexdigest()
