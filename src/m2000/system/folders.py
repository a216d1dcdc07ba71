"""A folder that the operator gives to an entrant, with its links, run bits and empty folders."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from m2000.documents.digests import digest
from m2000.documents.problems import bad_input
from m2000.system.digests import LITTER, file_digest
from m2000.system.files import is_inside

MAX_ENTRIES = 200_000
MAX_DEPTH = 64


class Entry(NamedTuple):
    """A file, an empty folder, or a link to `target`."""

    path: Path
    target: str | None = None

    @property
    def is_file(self) -> bool:
        return self.target is None and self.path.is_file()

    def write_to(self, place: Path) -> None:
        place.parent.mkdir(parents=True, exist_ok=True)
        if self.target is not None:
            place.symlink_to(self.target)
        elif self.is_file:
            shutil.copy2(self.path, place)
        else:
            place.mkdir(exist_ok=True)


Entries = dict[str, Entry]
"""By their names in the folder."""


def entries_in(folder: Path, follow_links: bool = False) -> Entries:
    """A link within the folder, or into the system, stays one. Any other is refused, unless `follow_links`.

    A folder of starting files may come from anybody, and such a link could hand the operator's own files to a model.
    """
    entries = {}
    for name, entry in _walk(folder.resolve(), folder, "", follow_links):
        entries[name] = entry
        if len(entries) > MAX_ENTRIES:
            raise bad_input(folder, f"holds more than {MAX_ENTRIES:,} files", "Install large tools on the machine")
    return dict(sorted(entries.items()))


def _walk(root: Path, folder: Path, prefix: str, follow_links: bool) -> Iterator[tuple[str, Entry]]:
    if prefix.count("/") > MAX_DEPTH:
        raise bad_input(folder, f"lies more than {MAX_DEPTH} folders deep", "Remove the link that leads in a circle")
    left_out = LITTER - {".git"} if follow_links else LITTER  # a tool's plug-ins may be clones
    for path in (folder / name for name in os.listdir(folder) if name not in left_out):
        name = prefix + path.name
        if path.is_symlink():
            real = Path(os.path.realpath(path))
            if real.is_relative_to(root):
                yield name, Entry(path, os.path.relpath(real, (root / name).parent))
                continue
            if is_inside(real, "/usr") or path.parent.joinpath("../pyvenv.cfg").is_file():
                yield name, Entry(path, str(real))
                continue
            if not follow_links:
                raise bad_input(path, "is a link that leaves the folder", "Put a copy in its place")
        if path.is_dir() and any(path.iterdir()):
            yield from _walk(root, path, f"{name}/", follow_links)
        elif path.is_dir() or path.is_file():
            yield name, Entry(path)


def write_entries(entries: Mapping[str, Entry], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, entry in entries.items():
        entry.write_to(folder / name)


def lies_under(name: str, names: Collection[str]) -> bool:
    """Whether `name` is one of the `names`, or lies in a folder that is."""
    return name in names or any(str(parent) in names for parent in PurePosixPath(name).parents)


def with_parents(names: Iterable[str]) -> set[str]:
    return {str(each) for name in names for each in (name, *PurePosixPath(name).parents)} - {"."}


def entries_digest(entries: Mapping[str, Entry], unix_line_ends: bool = False) -> str:
    """Empty folders do not count, since git cannot publish them."""

    def of(entry: Entry) -> str:
        if entry.target is not None:
            return f"link to {entry.target}"
        if unix_line_ends and b"\0" not in (content := entry.path.read_bytes()):
            return digest(content.replace(b"\r\n", b"\n"))
        return file_digest(entry.path)

    counted = {name: entry for name, entry in entries.items() if entry.target is not None or entry.is_file}
    return digest(json.dumps([(name, of(entry)) for name, entry in sorted(counted.items())]))
