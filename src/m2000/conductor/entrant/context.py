"""The folders that an entrant can write to, and those through which a phase's outputs come back."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from m2000.conductor.entrant.spec import SetUp
from m2000.documents.digests import name_for
from m2000.games.cargo import fetch_config
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, write_texts
from m2000.system.folders import entries_in, lies_under, write_entries
from m2000.system.logins import is_login_file
from m2000.system.places import plain_environment
from m2000.system.trees import remove

WORK_FOLDER_LOST = "the work folder was emptied; the same command begins the phase again"


@dataclass(frozen=True)
class Context:
    """An entrant's folders from one wipe to the next. It can write to the `own` ones, but not to `folder` itself."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    def chat_id(self, number: int) -> str:
        """It takes the place of `id` where each phase is a new chat."""
        return name_for(self.id, number)[:16]

    @property
    def workspace(self) -> Path:
        return self.folder / "game"

    @property
    def packet(self) -> Path:
        return self.workspace / PACKET_FOLDER

    @property
    def message(self) -> Path:
        """Where a chat's message lies when it is played by hand."""
        return self.folder / "message.md"

    @property
    def reply(self) -> Path:
        """Where whoever plays by hand may leave the agent's reply."""
        return self.folder / "reply.md"

    @property
    def home(self) -> Path:
        return self.folder / "user"

    @property
    def temp(self) -> Path:
        return self.folder / "temp"

    @property
    def artifacts(self) -> Path:
        """$M2000_ARTIFACTS, which is stored with the phase."""
        return self.folder / "artifacts"

    @property
    def output(self) -> Path:
        """$M2000_OUTPUT, where a recipe has its tool write."""
        return self.folder / "output"

    @property
    def logs(self) -> Path:
        """What m2000 writes about a try while it goes on."""
        return self.folder / "logs"

    @property
    def unfinished_mark(self) -> Path:
        """It is there until the set-up's command has ended well."""
        return self.folder / "unfinished"

    @property
    def is_ready(self) -> bool:
        return self.folder.exists() and not self.unfinished_mark.exists()

    @property
    def own(self) -> list[Path]:
        return [self.workspace, self.home, self.temp, self.artifacts, self.output]

    def require_present(self) -> None:
        if not self.logs.is_dir():
            raise BenchmarkFault(WORK_FOLDER_LOST)

    def begin_try(self) -> None:
        for folder in (self.artifacts, self.output, self.logs, self.reply):
            remove(folder)
        for folder in (*self.own, self.logs):
            folder.mkdir(exist_ok=True)


def new_home(home: Path, set_up: SetUp) -> None:
    """Make a HOME whose profile restores the PATH.

    A login shell resets it, and would then find no compiler.
    """
    home.mkdir(parents=True)
    logins = entries_in(set_up.home_from, follow_links=True) if set_up.home_from else {}
    own_files = entries_in(set_up.home_files) if set_up.home_files else {}
    write_entries({name: entry for name, entry in logins.items() if not lies_under(name, own_files)} | own_files, home)
    if (config := fetch_config()) and not os.path.lexists(home / ".cargo/config.toml"):
        write_texts(home, {".cargo/config.toml": config})
    for name in (
        ".profile",
        ".zprofile",
        *filter(lambda name: (home / name).exists(), (".bash_profile", ".bash_login")),
    ):
        own = (home / name).read_bytes() if (home / name).is_file() else b""
        remove(home / name)  # it may be a link to the operator's own
        (home / name).write_bytes(os.fsencode(f"export PATH={shlex.quote(plain_environment()['PATH'])}\n") + own)


def renew_logins(home: Path, home_from: Path) -> None:
    """Copy the logins again, since the operator may have mended one that was refused."""
    for name, (path, _) in entries_in(home_from, follow_links=True).items():
        if not path.is_file():
            continue
        old = home / name
        is_newer = not os.path.isfile(old) or old.stat().st_mtime < path.stat().st_mtime
        if is_login_file(name) and is_newer and is_inside(old.parent, home) and os.path.isdir(old.parent):
            remove(old)
            shutil.copy2(path, old)


PACKET_FOLDER = ".m2000"
