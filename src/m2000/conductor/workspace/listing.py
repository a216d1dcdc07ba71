"""Which of a workspace's files belong in its commit."""

import os
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from m2000.conductor.entrant.context import PACKET_FOLDER
from m2000.conductor.workspace.history import MAX_FILES, MAX_GAME_BYTES
from m2000.system.git import Git, GitError

MAX_LEFT_OUT = 20
MAX_NESTED_REPOSITORIES = 8

_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_NOBODY_MISSES = {PACKET_FOLDER, "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}


def workspace_files(git: Git, workspace: Path, tracked: bool = True) -> list[str]:
    """The files and links that are tracked or not ignored, also those of repositories inside the workspace."""
    listed = _untracked(git) | _names(git("ls-tree", "-z", "-r", "--name-only", "HEAD") if tracked else b"")
    files, size, is_built = [], 0, cache(partial(_is_built, workspace))
    for name in sorted(listed):
        path = workspace / name
        if name.startswith((f"{PACKET_FOLDER}/", "target/")) or os.path.realpath(path.parent) != str(path.parent):
            continue
        if not is_built(os.path.dirname(name)) and (os.path.islink(path) or _is_readable(path)):
            files.append(name)
            size += path.lstat().st_size
        if len(files) > MAX_FILES or size > MAX_GAME_BYTES:
            raise GitError(f"the files are over {MAX_FILES:,} or {MAX_GAME_BYTES // 2**20} MiB")
    return files


def files_left_out(git: Git, workspace: Path) -> list[str]:
    """Once the index holds the commit: what else there is, but for caches and what cargo built."""
    others = _names(git("ls-files", "-z", "--others", "--directory", "--no-empty-directory"))
    missed = (name for name in sorted(others) if not _is_cache(workspace, name))
    return list(islice(missed, MAX_LEFT_OUT))


def _is_cache(workspace: Path, name: str) -> bool:
    if not _NOBODY_MISSES.isdisjoint(name.split("/")) or _is_built(workspace, name.rstrip("/")):
        return True
    with suppress(OSError):
        if name.count("/") < 8 and not os.path.islink(workspace / name):
            return all(_is_cache(workspace, os.path.join(name, entry)) for entry in os.listdir(workspace / name))
    return False


def _is_built(workspace: Path, folder: str) -> bool:
    """Whether it lies in a `target` folder that cargo has marked as its own."""
    targets = (workspace / each for each in (Path(folder), *Path(folder).parents) if each.name == "target")
    return any(os.path.exists(target / "CACHEDIR.TAG") for target in targets)


def _is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _untracked(git: Git) -> set[str]:
    """git lists another repository as one folder, unless the index has a file in it. So it is given one."""
    for depth in range(MAX_NESTED_REPOSITORIES):
        names = _names(git("ls-files", "-z", "--others", "--exclude-standard"))
        if not (nested := [name for name in names if name.endswith("/")]):
            break
        entries = (os.fsencode(f"100644 {_EMPTY_BLOB}\t{name}{PACKET_FOLDER}-{depth}\0") for name in nested)
        git("update-index", "-z", "--add", "--index-info", stdin=b"".join(entries))
    if depth:
        git("read-tree", "--empty")
    return names


def _names(listing: bytes) -> set[str]:
    return {os.fsdecode(name) for name in listing.split(b"\0") if name}
