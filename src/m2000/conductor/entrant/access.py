"""What of the machine an entrant may see and reach: what it needs, and what the operator names."""

import os
import shutil
import tarfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from m2000.conductor.entrant.command import outputs_in, paths_in
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.archives import SUFFIXES
from m2000.system.files import GIT_MARK, is_inside
from m2000.system.logins import settings_files, small_text
from m2000.system.places import PACKAGE, installer_homes, plain_environment, toolchains
from m2000.system.sandbox.bubblewrap import entrant_view
from m2000.system.sandbox.installations import copies_of_m2000, installations
from m2000.system.sandbox.mounts import View
from m2000.system.sandbox.network import LOCALHOST, WEB_PORTS, Server, servers_in

MAX_SEARCHED_FOLDERS = 20_000

# A command names these in passing, as in `cd /tmp`. Only --show opens them.
_TOO_WIDE = tuple(map(Path, ("/tmp", "/var/tmp", "/var", "/run", "/etc", "/opt", "/mnt", "/media", "/srv")))
_NEVER = ("/proc/", "/sys/", "/dev/")


def view_of(spec: RunSpec, own: Sequence[Path] = ()) -> View:
    """`own` are the folders that the entrant writes to."""
    search_path = spec.entrant.settings.get("PATH") or plain_environment()["PATH"]
    named = [*_named_paths(spec), *(path.absolute() for path in spec.isolation.shown)]
    programs = [path for path in named if os.path.isfile(path)]
    if spec.entrant.agent and (program := shutil.which(spec.entrant.agent.recipe.program, path=search_path)):
        programs.append(Path(program).absolute())
    tools = [*toolchains(), *_installed_tools()]
    needed = [*tools, *installations(filter(os.path.isabs, search_path.split(":")), programs, tools), PACKAGE]
    hidden = [*spec.isolation.hidden, *stored_work(path for path in named if os.path.isdir(path))]
    if PACKAGE in hidden:
        hidden += copies_of_m2000([Path("/usr"), *needed])
    return entrant_view([*needed, *named], hidden, [spec.set_up.lane_files] if spec.set_up.lane_files else [], own)


def _named_paths(spec: RunSpec) -> list[Path]:
    values = [value for name, value in spec.entrant.variables.items() if name != "PATH"]
    listed = (Path(part) for value in values for part in value.split(":") if os.path.isabs(part))
    found = [*paths_in(spec.commands), *(path for value in values for path in paths_in(value))]
    outputs = outputs_in(spec.entrant.shell_command)
    return [
        path
        for path in (*found, *filter(os.path.exists, listed))
        if path not in outputs and not _is_too_wide(path.resolve())
    ]


def _is_too_wide(path: Path) -> bool:
    return path in _TOO_WIDE or Path.home().resolve().is_relative_to(path) or f"{path}/".startswith(_NEVER)


def _installed_tools() -> Iterator[Path]:
    """The user's installed tools. Of `pip install --user` only the libraries count, as other data lies beside them."""
    for name, home in installer_homes().items():
        yield Path(home, "lib") if name == "PYTHONUSERBASE" else Path(home)


def stored_work(folders: Iterable[Path]) -> Iterator[Path]:
    """The runs, the campaigns and the other checkouts of m2000 that lie in the `folders`. They hold keys and games."""
    for folder in folders:
        for parent, inner, names in islice(os.walk(folder), MAX_SEARCHED_FOLDERS):
            is_stored = ".gitattributes" in names and small_text(Path(parent, ".gitattributes")).startswith(GIT_MARK)
            is_checkout = "src" in inner and os.path.isdir(f"{parent}/src/m2000/tasks")
            if is_stored or (is_checkout and not is_inside(PACKAGE, parent)):
                inner.clear()
                yield Path(parent)
                continue
            inner[:] = [name for name in inner if name not in (".git", "node_modules", "site-packages", "target")]
            for name in names:
                if name.endswith(".lock.json") and "2000m.v2.campaign-lock" in small_text(Path(parent, name)):
                    yield from (Path(parent, name), Path(parent, name.removesuffix(".lock.json") + ".json"))
                elif name.endswith(SUFFIXES) and _is_packed_run(Path(parent, name)):
                    yield Path(parent, name)


def _is_packed_run(file: Path) -> bool:
    with suppress(tarfile.TarError, OSError, EOFError):
        if os.path.isfile(file):
            with tarfile.open(file, "r|*") as archive:
                first = archive.next()
                content = archive.extractfile(first) if first and first.isreg() else None
                return bool(content and content.read(len(GIT_MARK)) == GIT_MARK.encode())
    return False


def servers_of(spec: RunSpec) -> set[Server]:
    """The servers that are named by --reach, the command, its variables, its scripts and the files of settings."""
    words = [spec.commands, (spec.entrant.agent and spec.entrant.agent.model) or ""]
    words += (value for name, value in spec.entrant.variables.items() if name != "PATH")
    in_files = {server for text in operators_texts(spec).values() for server in servers_in(text)}
    return {
        *spec.isolation.servers,
        *(server for text in words for server in servers_in(text)),
        *(server for server in in_files if server.host == LOCALHOST or server.port not in WEB_PORTS),
    }


def operators_texts(spec: RunSpec) -> Mapping[Path, str]:
    """The scripts that the command names, and the files of settings that the entrant is given."""
    folders = spec.set_up.folders
    scripts = (path for path in _named_paths(spec) if not path.is_relative_to("/etc"))
    files = [*scripts, *(file for folder in folders for file in settings_files(folder))]
    if spec.set_up.lane_files:
        files += spec.set_up.lane_files.glob("*")
    return {file: text for file in files if (text := small_text(file))}
