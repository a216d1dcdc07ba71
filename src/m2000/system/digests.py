"""Naming content by SHA-256."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

LITTER = frozenset({".git", "__pycache__", ".DS_Store"})

_PACKAGE = Path(__file__).parent.parent


def digest(content: bytes | str) -> str:
    return "sha256:" + hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return "sha256:" + hashlib.file_digest(stream, "sha256").hexdigest()


def name_for(*facts: object) -> str:
    """A file name that stands for these JSON values."""
    return digest(json.dumps(facts)).removeprefix("sha256:")[:40]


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
    """Of m2000's own source and data: of the named folders, or all of it."""
    return digest(" ".join(folder_digest(_PACKAGE / folder) for folder in folders or (".",)))
