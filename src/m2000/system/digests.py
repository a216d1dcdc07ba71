"""Naming content by SHA-256."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def digest(content: bytes | str) -> str:
    return "sha256:" + hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return "sha256:" + hashlib.file_digest(stream, "sha256").hexdigest()


def name_for(*facts: object) -> str:
    """A file name that stands for these JSON values."""
    return digest(json.dumps(facts)).removeprefix("sha256:")[:40]


def folder_digest(folder: Path) -> str:
    """Of the names and content of the files under `folder`."""
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest(json.dumps(sorted((path.relative_to(folder).as_posix(), file_digest(path)) for path in files)))


@cache
def code_digest(*folders: str) -> str:
    """Of m2000's own source and data: of the named folders, or all of it."""
    return digest(" ".join(folder_digest(_PACKAGE / folder) for folder in folders or (".",)))
