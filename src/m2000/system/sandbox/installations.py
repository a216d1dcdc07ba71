"""What the programs on the PATH need in order to start, and none of what lies beside them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from m2000.system.sandbox.mounts import links_on_the_way

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix")
_LIBRARY_FOLDERS = ("lib", "lib64", "libexec")
_SITE_PACKAGES = ("lib/python*/*-packages", "local/lib/python*/*-packages", "versions/*/lib/python*/site-packages")


def installations(search_path: Iterable[str], programs: Iterable[Path], known: Sequence[Path]) -> list[Path]:
    """The files and folders that every program on the `search_path` needs, and the other `programs`.

    What lies in the system or in the `known` folders is left out.
    """
    found, waiting, seen = dict[Path, None](), list(programs), set[Path]()
    covered = [*_SYSTEM, *map(str, known)]
    for folder in map(Path, dict.fromkeys(search_path)):
        if _lies_in(folder, covered):
            waiting += _links_that_leave(folder, covered)
        elif parts := _installation(folder):
            found |= dict.fromkeys(parts)
            waiting += _links_that_leave(folder, [*covered, *map(str, parts)])
        elif on_path := _programs_in(folder):
            # A project's folder may be on the PATH too, and then only its programs are shown.
            found |= dict.fromkeys([folder] if len(on_path) == len(os.listdir(folder)) else on_path)
            waiting += on_path
    while waiting:
        if (program := waiting.pop()) in seen:
            continue
        seen.add(program)
        found[program] = None
        for file in (*links_on_the_way(program), real := program.resolve()):
            if not _lies_in(file, covered) and os.path.isfile(file):
                found |= dict.fromkeys([file, *_installation(file.parent), *_libraries(file.parent)])
        waiting += _interpreter(real)
    return [*found, *(source for folder in (*found, *known) for source in _editable_sources(folder))]


def copies_of_m2000(folders: Iterable[Path]) -> list[Path]:
    return [site / "m2000" for folder in folders for site in _site_packages(folder)]


def _lies_in(path: Path | str, folders: Iterable[str]) -> bool:
    return f"{path}/".startswith(tuple(f"{folder}/" for folder in folders))


def _links_that_leave(folder: Path, covered: Sequence[str]) -> list[Path]:
    """The links that lead out of the folder, such as one in /usr/local/bin to a tool in /opt."""
    with suppress(OSError), os.scandir(folder) as entries:
        links = [entry.path for entry in entries if entry.is_symlink()]
        far = (link for link in links if os.readlink(link).startswith(("/", "../../")))
        return [Path(link) for link in far if not _lies_in(os.path.realpath(link), covered)]
    return []


def _programs_in(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [Path(entry) for entry in entries if os.path.isfile(entry) and os.access(entry, os.X_OK)]
    return []


def _installation(folder: Path) -> list[Path]:
    """What an installer made, if `folder` lies in it: npm's packages, a Python environment, conda or Homebrew."""
    if "node_modules" in folder.parts:
        return [Path(*folder.parts[: folder.parts.index("node_modules") + 1])]
    if folder.is_relative_to("/opt") and len(folder.parts) > 3 and not os.path.exists(Path(*folder.parts[:3], ".git")):
        return [Path(*folder.parts[:3])]
    for prefix in list(folder.parents)[:4]:
        if any(os.path.isdir(prefix / mark) for mark in ("conda-meta", "Cellar")) and not _holds_home(prefix):
            return [prefix]
    if os.path.isfile(folder.parent / "pyvenv.cfg"):  # it may have been made in a project's own folder
        return [folder, *(folder.parent / name for name in ("pyvenv.cfg", *_LIBRARY_FOLDERS))]
    if os.path.isfile(folder.parent / "release") and os.path.isfile(folder / "java"):
        return [folder.parent]
    return []


def _libraries(folder: Path) -> list[Path]:
    """The libraries beside a `bin` folder, unless it belongs to the user's home or to a project."""
    if folder.name != "bin" or _holds_home(folder.parent) or os.path.exists(folder.parent / ".git"):
        return []
    return [folder.parent / name for name in _LIBRARY_FOLDERS]


def _holds_home(folder: Path) -> bool:
    return Path.home().resolve().is_relative_to(folder)


def _interpreter(script: Path) -> list[Path]:
    """pip names one whose path is long or has a space in the second line."""
    with suppress(OSError), script.open("rb") as stream:
        named = re.match(rb"""#! ?/bin/sh\n'''exec' ["']?(/[^"'\n]+?)["']? "\$0"|#! ?(/\S+)""", stream.read(1000))
        return [Path(os.fsdecode(named[1] or named[2]))] if named else []
    return []


def _site_packages(folder: Path) -> list[Path]:
    if not os.path.isdir(folder):
        return []
    prefix = folder.parent if folder.name == "lib" else folder
    return [site for pattern in _SITE_PACKAGES for site in prefix.glob(pattern)]


def _editable_sources(folder: Path) -> Iterator[Path]:
    """The packages that `pip install --editable` left in their checkouts, without the rest of those."""
    for site in _site_packages(folder):
        with suppress(OSError):
            sources = []
            for file in site.glob("*.pth"):
                for line in filter(os.path.isabs, file.read_text(errors="replace").splitlines()):
                    sources += [*Path(line).glob("*.py"), *(each.parent for each in Path(line).glob("*/__init__.py"))]
            for file in site.glob("__editable__*finder.py"):
                for mapping in re.findall(r"(?m)^MAPPING.*", file.read_text(errors="replace")):
                    sources += (Path(name + end) for name in re.findall(r"'(/[^']+)'", mapping) for end in ("", ".py"))
            yield from (source for source in sources if source.name != "m2000")
