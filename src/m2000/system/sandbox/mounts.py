"""What a sandbox sees of the machine's files, as bubblewrap's options."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

MAX_LINKS = 40


@dataclass(frozen=True)
class View:
    """`shown` paths can be read, but for what is `hidden` in them. `lent` ones can be read wherever they lie.

    `emptied` folders show only those of the `shown` paths that lie in them.
    """

    shown: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    emptied: Sequence[Path] = ()
    lent: Sequence[Path] = ()
    writable: Sequence[Path] = ()

    def hides(self, path: Path) -> bool:
        return _lies_in(path.resolve(), _real(self.hidden))

    def sees(self, path: Path) -> bool:
        real = path.resolve()
        if _lies_in(real, _real([*self.lent, *self.writable])):
            return True
        return not self.hides(path) and self._layers().shows(real)

    def options(self, empty_folder: Callable[[str], list[str]]) -> Iterator[str]:
        layers, hidden = self._layers(), _real(self.hidden)
        for path, is_shown in layers.items():
            yield from bind("--ro-bind", path) if is_shown else empty_folder(str(path))
        for link in sorted({link for path in self.shown for link in links_on_the_way(path)}):
            if not layers.shows(link.parent) and not _lies_in(link, hidden):
                yield from ("--dir", str(link.parent), "--symlink", os.readlink(link), str(link))
        for path in sorted(hidden):
            if layers.shows(path) and not _lies_in(path.parent, hidden):
                yield from empty_folder(str(path)) if path.is_dir() else ("--ro-bind", os.devnull, str(path))
        for option, paths in (("--ro-bind", self.lent), ("--bind", self.writable)):
            for path in paths:
                yield from bind(option, path)

    def _layers(self) -> "_Layers":
        hidden = _real(self.hidden)
        wanted = dict.fromkeys(_real(self.emptied), False) | dict.fromkeys(_real(self.shown), True)
        layers = _Layers()
        for path in sorted(wanted):
            if wanted[path] != layers.shows(path) and not _lies_in(path, hidden):
                layers[path] = wanted[path]
        return layers


class _Layers(dict[Path, bool]):
    """Whether each path is shown or emptied, the outer ones first."""

    def shows(self, path: Path) -> bool:
        return next((self[each] for each in (path, *path.parents) if each in self), False)


def bind(option: str, path: Path, source: Path | None = None) -> list[str]:
    return ["--dir", str(path.parent), option, str(source or path), str(path)]


def links_on_the_way(path: Path) -> list[Path]:
    """Each link that opening `path` follows. None of their own parents is a link."""
    links, place, ahead = list[Path](), Path("/"), list(reversed(path.parts))
    while ahead and len(links) < MAX_LINKS:
        part = ahead.pop()
        place = place.parent if part == ".." else place / part
        if os.path.islink(place):
            links.append(place)
            ahead += reversed(Path(os.readlink(place)).parts)
            place = place.parent
    return links


def _real(paths: Iterable[Path]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths if os.path.exists(path)}


def _lies_in(path: Path, folders: set[Path]) -> bool:
    return path in folders or not folders.isdisjoint(path.parents)
