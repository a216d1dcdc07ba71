"""Confining games and entrants with bubblewrap."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from m2000.system.places import own_folders, toolchains
from m2000.system.processes import Launch

LEAST_BUBBLEWRAP = "0.5"
GIB = 2**30
SCRATCH_BYTES = GIB // 4


class Limits(NamedTuple):
    """Memory is per process. Threads count as processes."""

    memory: int
    processes: int


PLAY = Limits(2 * GIB, 128)
BUILD = Limits(8 * GIB, 1024)

_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/nix", "/etc/ld.so.cache")
_SYSTEM = (*_LIBRARIES, "/usr", "/bin", "/sbin", "/opt", "/etc/alternatives")
_NETWORK = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl", "/etc/pki")
_NAMESPACES = ("--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--die-with-parent")


@cache
def why_missing() -> str | None:
    """Why there is no sandbox on this machine and what to do about it, or None if there is one."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed; install it"
    probe = confine_game(Launch(["true"], Path("/"), {"PATH": os.defpath}))
    done = subprocess.run(probe.argv, env=probe.env, capture_output=True, text=True, errors="replace")
    if not done.returncode:
        return None
    words = done.stderr.strip()[-200:]
    if "Unknown option" in words:
        return f"this bubblewrap is too old ({words}); install {LEAST_BUBBLEWRAP} or later"
    remedy = "allow user namespaces to it (on Ubuntu, in an AppArmor profile; in a container, in its seccomp profile)"
    return f"bubblewrap is installed, but cannot make a sandbox ({words}); {remedy}"


@cache
def _takes_sizes() -> bool:
    """bubblewrap refuses --size before 0.7, and when it is setuid. A /tmp may then grow to half of the memory."""
    command = [_program("bwrap"), "--size", "4096", "--tmpfs", "/tmp", "--version"]
    return subprocess.run(command, capture_output=True).returncode == 0


def _tmpfs(path: str, size: int) -> list[str]:
    return [*["--size", str(size)] * _takes_sizes(), "--tmpfs", path]


def games_can_see(program: Path) -> bool:
    shown = [*map(Path, _SYSTEM), *toolchains()]
    return all(any(map(path.is_relative_to, shown)) for path in (program, program.resolve()))


def confine_game(
    launch: Launch,
    readable: Sequence[Path] = (),
    writable: Sequence[Path] = (),
    limits: Limits = PLAY,
    network: bool = False,
    hidden: Iterable[Path] = (),
    bare: bool = False,
) -> Launch:
    """`launch` with only the system, the toolchains, the given folders and a small /tmp of its own.

    A `bare` one has the system's libraries and none of its programs, so that it cannot hand over to an interpreter.
    """
    if bare:
        shown = _outermost(map(Path, (*_LIBRARIES, _program("prlimit"), _program("setpriv"))))
    else:
        shown = _outermost([*map(Path, _SYSTEM + _NETWORK * network), *toolchains()])
    masked = [path for path in (*hidden, *own_folders()) if any(map(path.is_relative_to, shown))]
    options = [
        *_NAMESPACES,
        *(() if network else ["--unshare-net"]),
        *("--proc", "/proc", "--dev", "/dev", "--perms", "1777", *_tmpfs("/tmp", SCRATCH_BYTES)),
        *_mounts("--ro-bind", shown),
        *_masks(masked),
        *_mounts("--ro-bind", readable),
        *_mounts("--bind", writable),
        *("--remount-ro", "/", "--remount-ro", "/dev", "--remount-ro", "/proc", "--cap-drop", "ALL"),
    ]
    bounds = [f"--data={limits.memory}", f"--as={8 * limits.memory}", f"--nproc={limits.processes}"]
    command = [_program("prlimit"), *bounds, f"--fsize={GIB}", "--core=0", "--", *launch.argv]
    if os.geteuid() == 0:
        # The kernel exempts root from the process limit, so the game becomes a user that nobody has. It may still
        # ignore file modes, as the owner of its files could; the mounts decide what it reads and writes.
        user, keep = 61184 + os.getpid() % 4096, "-all,+dac_override"
        options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_DAC_OVERRIDE"]
        identity = [f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        command = [_program("setpriv"), *identity, f"--inh-caps={keep}", f"--ambient-caps={keep}", "--", *command]
    env = {**launch.env, "HOME": "/tmp", "TMPDIR": "/tmp"}
    return Launch([_program("bwrap"), *options, "--chdir", str(launch.cwd), "--", *command], Path("/"), env)


def confine_entrant(
    launch: Launch, own: Iterable[Path], needed: Iterable[Path], hidden: Iterable[Path], lent: Iterable[Path]
) -> Launch:
    """`launch` with the network and a read-only machine. It writes to the `own` folders, and to a /tmp of its own.

    /run and /tmp hold other programs' sockets, which a read-only mount would leave open. So of those two it sees only
    the folders that hold something `needed`. It may read the `lent` folders even where they lie in a hidden one.
    """
    tmp = Path("/tmp")
    wanted = [*needed, *toolchains(), Path(__file__)]
    shown = [Path(*path.parts[:3]) for path in wanted if tmp in path.parents]
    shown += [path for path in (*wanted, Path("/etc/resolv.conf").resolve()) if Path("/run") in path.parents]
    options = [
        *_NAMESPACES,
        *("--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/tmp"),
        *_mounts("--ro-bind", _outermost(shown)),
        *_masks([*hidden, *own_folders()]),
        *_mounts("--ro-bind", lent),
        *_mounts("--bind", own),
        *("--remount-ro", "/run", "--remount-ro", "/proc", "--cap-drop", "ALL"),
    ]
    return Launch([_program("bwrap"), *options, "--chdir", str(launch.cwd), "--", *launch.argv], Path("/"), launch.env)


def _program(name: str) -> str:
    return shutil.which(name, path=os.defpath) or shutil.which(name) or name


def _outermost(paths: Iterable[Path]) -> list[Path]:
    present = {path for path in paths if os.path.exists(path)}
    return sorted(path for path in present if present.isdisjoint(path.parents))


def _mounts(option: str, paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        if path.parent == Path("/") and path.is_symlink():
            yield from ("--symlink", os.readlink(path), str(path))
        else:
            yield from ("--dir", str(path.parent), option, str(path), str(path))


def _masks(paths: Iterable[Path]) -> Iterator[str]:
    for path in _outermost(path.resolve() for path in paths):
        yield from _tmpfs(str(path), 4096) if path.is_dir() else ("--ro-bind", os.devnull, str(path))
