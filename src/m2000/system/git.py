"""git, on repositories whose configuration is ours, and deaf to the user's and the system's."""

import errno
import os
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from m2000.system.faults import BenchmarkFault
from m2000.system.processes import Launch, stop

GIT_SECONDS = 60.0
LEAST_GIT = (2, 32)
MAX_OUTPUT = 16 * 2**20

_ENVIRONMENT = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}

Signature = tuple[str, str, int]
"""A name, an address and a time in seconds."""

# One identity and date, so that the same files always make the same commit.
_OWN_SIGNATURE = ("m2000", "benchmark@m2000.invalid", 946684800)
_CONFIG = """\
[core]
\trepositoryformatversion = 0
\tbare = false
[gc]
\tauto = 0
[maintenance]
\tauto = false
"""
_SHA256 = "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
# Files are stored and checked out byte for byte, whatever a .gitattributes asks for.
_ATTRIBUTES = "* -text -filter -ident -working-tree-encoding\n"


class GitError(Exception):
    """git refused, or passed a limit."""


@dataclass(frozen=True)
class Git:
    folder: Path
    work_tree: Path | None = None
    signature: Signature | None = None
    """Of its commits, in place of m2000's own."""

    @classmethod
    def create(
        cls, folder: Path, work_tree: Path | None = None, sha256: bool = False, signature: Signature | None = None
    ) -> "Git":
        name, email, _ = signature or ("Entrant", "entrant@m2000.invalid", 0)
        config = f"{_CONFIG}[user]\n\tname = {name}\n\temail = {email}\n"
        for part in ("objects", "refs/heads", "info"):
            (folder / part).mkdir(parents=True)
        (folder / "HEAD").write_text("ref: refs/heads/main\n")
        (folder / "config").write_text(config + _SHA256 if sha256 else config)
        (folder / "info/attributes").write_text(_ATTRIBUTES)
        return cls(folder, work_tree, signature)

    def text(self, *arguments: str | Path) -> str:
        return os.fsdecode(self(*arguments)).strip()

    def succeeds(self, *arguments: str | Path) -> bool:
        try:
            self(*arguments)
        except GitError:
            return False
        return True

    def fetch(self, source: str | Path, *refspecs: str, seconds: float = GIT_SECONDS) -> None:
        options = ("--quiet", "--no-tags", "--update-head-ok", "--no-write-fetch-head", "--no-recurse-submodules")
        self(
            "-c",
            "fetch.fsckObjects=true",
            "fetch",
            *_any_owner(source),
            *options,
            "--",
            source,
            *refspecs,
            seconds=seconds,
        )

    def uses_sha256(self, source: str | Path, seconds: float) -> bool:
        """Whether another repository names its objects so."""
        return len(self("ls-remote", *_any_owner(source), "--", source, seconds=seconds).partition(b"\t")[0]) == 64

    def __call__(
        self, *arguments: str | Path, stdin: bytes = b"", limit: int = MAX_OUTPUT, seconds: float = GIT_SECONDS
    ) -> bytes:
        place = self.work_tree or self.folder
        network = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
        env = {**_ENVIRONMENT, **network, "PATH": os.environ.get("PATH", os.defpath), "GIT_DIR": str(self.folder)}
        name, email, seconds_since_1970 = self.signature or _OWN_SIGNATURE
        for role in ("GIT_AUTHOR", "GIT_COMMITTER"):
            env |= {f"{role}_NAME": name, f"{role}_EMAIL": email, f"{role}_DATE": f"{seconds_since_1970} +0000"}
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(stdin)
            source.seek(0)
            try:
                process = Launch(["git", *map(str, arguments)], place, env).start(source, errors.fileno())
            except FileNotFoundError as error:
                raise BenchmarkFault(f"{error.filename} is missing") from None
            output, status = _finish(process, limit, seconds)
            errors.seek(0)
            words = " ".join(errors.read(600).decode(errors="replace").split())
        if "No space left" in words or "quota exceeded" in words:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.folder))
        if status:
            raise GitError(words if status > 0 else "git passed its limit of time or output")
        return output


def _any_owner(source: str | Path) -> list[str]:
    """git refuses another user's repository, for fear of its configuration. `upload-pack` runs nothing from there."""
    return ["--upload-pack=git -c 'safe.directory=*' upload-pack"] if isinstance(source, Path) else []


def _finish(process: "subprocess.Popen[bytes]", limit: int, seconds: float) -> tuple[bytes, int]:
    def kill() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    timer, output = threading.Timer(seconds, kill), bytearray()
    timer.start()
    try:
        assert process.stdout
        while len(output) <= limit and (chunk := process.stdout.read(65536)):
            output += chunk
        return bytes(output), process.wait() if len(output) <= limit else -1
    finally:
        timer.cancel()
        timer.join()
        stop(process)
