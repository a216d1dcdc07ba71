"""Writing files so that a failure loses nothing."""

import os
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from m2000.documents.problems import StrPath, bad_input
from m2000.system.faults import BenchmarkFault

LEAST_FREE_BYTES = 32 * 2**20
GIT_MARK = "# m2000 checks these files byte for byte.\n"


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends well, and vanishes otherwise."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream:  # such as /dev/null, which must not be replaced
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
        try:
            with open(draft, "xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        remedy = "Choose a file in a writable folder with free space"
        raise bad_input(path, f"cannot be written: {error.strerror}", remedy) from None


def write_atomic(path: StrPath, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `folder`, which must be unused, appear whole or not at all."""
    target = folder.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        draft.mkdir(parents=True)
        for name, content in sorted(files.items()):
            write_atomic(draft / name, content)
        draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def refuse_to_overwrite(output: StrPath, inputs: Iterable[StrPath]) -> None:
    if os.path.isfile(output) and any(os.path.exists(p) and os.path.samefile(p, output) for p in inputs):
        raise bad_input(output, "is both an input and the output", "Choose another output file")


def require_unused(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise bad_input(folder, "already exists and is not empty", "Choose a new folder")


def require_space(folder: Path) -> None:
    """Somebody else's program that met a full disk must not be blamed for it."""
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        raise BenchmarkFault(f"{folder} has less than {LEAST_FREE_BYTES // 2**20} MiB of free space")


def is_inside(path: StrPath, folder: StrPath) -> bool:
    """Whether `path` lies in `folder` once links are followed."""
    return (os.path.realpath(path) + "/").startswith(os.path.realpath(folder).rstrip("/") + "/")


def write_texts(folder: Path, files: Mapping[str, str]) -> None:
    """Write files that can be written again, and so need not be written atomically."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def read_plain(folder: Path, name: str, limit: int) -> bytes | None:
    """Up to `limit` bytes and one more of somebody else's file, if it is a plain one that lies in `folder`."""
    if not is_inside(path := folder / name, folder) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with path.open("rb") as stream:
        return stream.read(limit + 1)


def protect_from_git(folder: Path, own: Iterable[str] = ("*",)) -> None:
    """Keep git from changing line ends in `folder`, and from leaving out the files that m2000 writes there.

    `own` holds their patterns. For any other file the user's ignore rules hold, since it may be a secret.
    """
    if not os.path.lexists(folder / ".gitattributes"):
        write_atomic(folder / ".gitattributes", GIT_MARK + "* -text -filter -ident\n")
    rules = GIT_MARK + "".join(f"!{pattern}\n" for pattern in own) + ".DS_Store\n"
    found = read_plain(folder, ".gitignore", 1000)
    keeps_everything = found == f"{GIT_MARK}!*\n.DS_Store\n".encode()  # as earlier releases wrote it everywhere
    if not os.path.lexists(folder / ".gitignore") or (keeps_everything and found != rules.encode()):
        write_atomic(folder / ".gitignore", rules)


def write_quickly(path: Path, content: bytes) -> None:
    """Write a file that is replaced every second. No reader sees half of it, but a power cut may lose it."""
    (draft := path.with_suffix(f".{threading.get_native_id()}.draft")).write_bytes(content)
    draft.replace(path)
