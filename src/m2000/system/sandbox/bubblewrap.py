"""Confining games and entrants with bubblewrap."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from m2000.system.places import own_folders, toolchains
from m2000.system.processes import Launch
from m2000.system.sandbox.mounts import View, bind
from m2000.system.sandbox.network import Server, with_network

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
_PROGRAMS = (*_LIBRARIES, "/usr", "/bin", "/sbin", "/etc/alternatives")
_SYSTEM = (*_PROGRAMS, "/opt")
_SOURCES = (Path("/usr/src"), Path("/usr/local/src"))  # where containers keep their projects
_NETWORK = (
    *("resolv.conf", "hosts", "host.conf", "nsswitch.conf", "gai.conf", "services", "protocols", "crypto-policies"),
    *("ssl/certs", "ssl/cert.pem", "ssl/*.cnf", "ca-certificates", "pki/ca-trust", "pki/tls/cert*", "pki/tls/*.cnf"),
)
# The rest of /etc may hold passwords and keys.
_SETTINGS = (
    *("passwd", "group", "localtime", "timezone", "locale.alias", "os-release", "debian_version", "mime.types"),
    *("ld.so.conf*", "terminfo", "fonts", "java*", "maven", "python*", "perl", "chromium*"),
)
_PROCESSORS = ("/sys/devices/system/cpu", "/sys/fs/cgroup")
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
    return ["--size", str(size), "--tmpfs", path] if _takes_sizes() else ["--tmpfs", path]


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
        shown = list(map(Path, (*_LIBRARIES, _program("prlimit"), _program("setpriv"))))
    else:
        shown = [*map(Path, _SYSTEM), *_in_etc(_NETWORK if network else ()), *toolchains()]
    view = View(shown, [*hidden, *own_folders()], _SOURCES, readable, writable)
    options = [
        *_NAMESPACES,
        *(() if network else ["--unshare-net"]),
        *("--proc", "/proc", "--dev", "/dev", "--perms", "1777", *_tmpfs("/tmp", SCRATCH_BYTES)),
        *view.options(_empty_folder),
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


def entrant_view(needed: Iterable[Path], hidden: Iterable[Path], lent: Sequence[Path], own: Sequence[Path]) -> View:
    """The system, and what is `needed`. It writes only to its `own` folders."""
    system = [*map(Path, _PROGRAMS + _PROCESSORS), *_in_etc(_NETWORK + _SETTINGS)]
    return View([*system, *needed], [*hidden, *own_folders()], _SOURCES, lent, own)


def confine_entrant(launch: Launch, view: View, stand_ins: Mapping[Path, Path], servers: Iterable[Server]) -> Launch:
    """`launch` with that view, temporary folders of its own, and a network of its own that leads to the web.

    `stand_ins` holds the files that it writes to in the place of some of the operator's.
    """
    options = [
        *_NAMESPACES,
        *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"),
        *view.options(_empty_folder),
        *(word for path, stand_in in stand_ins.items() for word in bind("--bind", path, stand_in)),
        *("--remount-ro", "/", "--remount-ro", "/proc", "--cap-drop", "ALL"),
    ]
    command = [_program("bwrap"), *options, "--chdir", str(launch.cwd), "--", *launch.argv]
    return with_network(Launch(command, Path("/"), launch.env), servers)


def _program(name: str) -> str:
    return shutil.which(name, path=os.defpath) or shutil.which(name) or name


def _in_etc(patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in Path("/etc").glob(pattern)]


def _empty_folder(path: str) -> list[str]:
    return _tmpfs(path, 4096)
