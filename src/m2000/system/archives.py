"""Folders that are packed into one file. They are unpacked into the cache, and read from there."""

import gzip
import lzma
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from m2000.documents.problems import bad_input
from m2000.system.digests import file_digest
from m2000.system.files import replacing
from m2000.system.locks import locked
from m2000.system.places import cache_folder
from m2000.system.trees import scratch

SUFFIXES = (".tar.xz", ".tar.gz")
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_MEMBERS = 110_000


def pack_files(files: Mapping[str, Path], target: Path) -> None:
    """`files` are by their names in the archive. The same files give the same members, without owner and date."""
    with replacing(target) as stream:
        small = target.name.endswith(".xz")
        packer = lzma.open(stream, "wb", preset=9) if small else gzip.GzipFile("", "wb", 1, stream, 0)  # noqa: SIM115
        with packer, tarfile.open(fileobj=packer, mode="w|") as archive:
            for name, path in sorted(files.items()):
                if not path.is_symlink():
                    member = tarfile.TarInfo(f"{target.name.partition('.tar.')[0]}/{name}")
                    member.size = path.stat().st_size
                    with path.open("rb") as content:
                        archive.addfile(member, content)


def archive_of(path: Path) -> Path | None:
    """The archive that `path` is, or that stands in the place of the folder `path`."""
    is_vacant = not os.path.lexists(path) or (path.is_dir() and not any(path.iterdir()))
    names = [Path(f"{path}{suffix}") for suffix in SUFFIXES] if is_vacant else [path]
    return next((name for name in names if name.name.endswith(SUFFIXES) and name.is_file()), None)


def unpacked_folder(path: Path) -> Path:
    """`path`, unless it is packed."""
    if not (archive := archive_of(path)):
        return path
    target = cache_folder() / "unpacked" / file_digest(archive)[7:39] / archive.name.partition(".tar.")[0]
    with locked(target.parent):
        if not target.exists():
            with scratch(target.parent) as draft:
                unpack(archive, draft / "files")
                (draft / "files").rename(target)
    return target


def unpack(archive: Path, folder: Path) -> None:
    try:
        _extract(archive, folder)
    except (tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError, ValueError) as error:
        raise bad_input(archive, f"cannot be unpacked: {error}", "Copy it again") from None


def _extract(file: Path, folder: Path) -> None:
    """Only plain files are taken, from below the archive's one top folder."""
    size = 0
    folder.mkdir(parents=True)
    with tarfile.open(file, "r|*") as archive:
        for count, member in enumerate(archive):
            if (size := size + member.size) > MAX_UNPACKED_BYTES or count > MAX_MEMBERS:
                raise ValueError(f"it holds over {MAX_UNPACKED_BYTES // 2**30} GiB or {MAX_MEMBERS:,} files")
            parts = PurePosixPath(member.name).parts[1:]
            if parts and ".." not in parts and member.isreg() and (content := archive.extractfile(member)):
                (path := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as stream:
                    shutil.copyfileobj(content, stream)
