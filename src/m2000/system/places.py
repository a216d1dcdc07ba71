"""Where m2000 keeps things between commands, and the environment that it hands to other people's code."""

import os
import stat
import sys
from pathlib import Path

from m2000.system.faults import BenchmarkFault

SHARED_TEMP = Path("/var/tmp")
PACKAGE = Path(__file__).resolve().parent.parent

_KEPT = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "RUSTUP_TOOLCHAIN", "PYENV_VERSION")
_TOOL_HOMES = {"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv", "NVM_DIR": ".nvm"}
# Installers that find their programs through HOME, which an entrant gets anew.
_INSTALLERS = {
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "VOLTA_HOME": ".volta",
    "PNPM_HOME": ".local/share/pnpm",
    "PYTHONUSERBASE": ".local",
}


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).resolve()


def cache_folder() -> Path:
    """Verdicts, builds and crates. Deleting it loses only time."""
    return _folder("XDG_CACHE_HOME", ".cache") / "m2000"


def state_folder() -> Path:
    """The secrets and keys of unfinished runs."""
    return _folder("XDG_STATE_HOME", ".local/state") / "m2000"


def work_folder() -> Path:
    """Workspaces and checkouts. Never below HOME, since agents and compilers read files in their parent folders."""
    if chosen := os.environ.get("M2000_WORK"):
        return Path(chosen).resolve() / "m2000"
    if Path.home() == Path("/") or not state_folder().is_relative_to(Path.home().resolve()):
        return state_folder()
    folder, remedy = SHARED_TEMP.resolve() / f"m2000-{os.getuid()}", "name a folder outside your home in M2000_WORK"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BenchmarkFault(f"{folder} cannot be made ({error.strerror}); {remedy}") from None
    if not stat.S_ISDIR((status := folder.lstat()).st_mode) or status.st_uid != os.getuid():
        raise BenchmarkFault(f"{folder} belongs to somebody else; {remedy}")
    return folder


def scratch_folder() -> Path:
    return work_folder() / "scratch"


def own_folders() -> list[Path]:
    """What no entrant and no game may see."""
    return [cache_folder(), state_folder(), work_folder()]


def cargo_home() -> Path:
    return _folder("CARGO_HOME", ".cargo")


def _tool_homes() -> dict[str, str]:
    homes = {variable: _folder(variable, default) for variable, default in _TOOL_HOMES.items()}
    return {variable: str(home) for variable, home in homes.items() if os.path.isdir(home)}


def installer_homes() -> dict[str, str]:
    homes = {name: os.environ.get(name) or str(Path.home() / folder) for name, folder in _INSTALLERS.items()}
    if not any(Path(homes["PYTHONUSERBASE"]).glob("lib/python*")):
        del homes["PYTHONUSERBASE"]
    return {name: home for name, home in homes.items() if os.path.isdir(home)}


def toolchains() -> list[Path]:
    """The folders outside the system's own that a game may need in order to build and run."""
    named = filter(None, os.environ.get("M2000_TOOLCHAINS", "").split(os.pathsep))
    folders = [*_tool_homes().values(), str(cargo_home() / "bin"), sys.prefix, sys.base_prefix, *named]
    return [Path(os.path.abspath(folder)) for folder in folders if not Path.home().is_relative_to(folder)]


def plain_environment() -> dict[str, str]:
    """The allow-list. rustup and pyenv are told where they live, because HOME will not say. `m2000` is on the PATH."""
    folders = [*filter(os.path.isabs, os.get_exec_path()), os.path.dirname(sys.executable)]
    path = dict.fromkeys(map(os.path.realpath, folders))  # fnm puts a link in /run there, which the sandbox hides
    kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
    return {**kept, **_tool_homes(), "PATH": os.pathsep.join(path)}


def own_code() -> list[Path]:
    """The m2000 package and, if it is run from a checkout, that checkout's history."""
    return [PACKAGE, PACKAGE.parent.parent / ".git"] if PACKAGE.parent.name == "src" else [PACKAGE]
