"""The private side of an unfinished run: its secrets and keys, and the entrant's workspace, HOME and temp folder."""

import json
import os
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.folder import BANK, RunFolder
from m2000.conductor.history import PACKET_FOLDER, History
from m2000.documents.base import Document
from m2000.documents.digests import name_for
from m2000.documents.problems import bad_input
from m2000.system.files import write_atomic
from m2000.system.places import cargo_home, state_folder
from m2000.system.trees import copy_entries, remove


class Secrets(NamedTuple):
    salt: str
    variant: str


@dataclass(frozen=True)
class Context:
    """Everything that an entrant can remember in. A wipe replaces all of it."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def workspace(self) -> Path:
        return self.folder / "game"

    @property
    def packet(self) -> Path:
        return self.workspace / PACKET_FOLDER

    @property
    def home(self) -> Path:
        return self.folder / "user"

    @property
    def temp(self) -> Path:
        return self.folder / "temp"


class RunState:
    """It lies outside the run folder, where the sandbox hides it from every entrant, and is deleted when the run ends.

    Each step here can be cut short by a kill and done again.
    """

    def __init__(self, run_id: str) -> None:
        self.path = state_folder() / "runs" / run_id
        self.files = RunFolder(self.path)
        self.scratch = self.path / "scratch"
        self.next_repository = self.path / "next.git"
        self._checkpoint = self.path / "checkpoint"

    def keep(self, secrets: Secrets, bank: Document | None) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self.path.chmod(0o700)
        if bank:
            self.files.write(BANK, bank.to_json())
        write_atomic(self.path / "secrets.json", json.dumps(secrets))

    def secrets(self, run: Path) -> Secrets:
        if not (self.path / "secrets.json").is_file():
            remedy = "Resume it as the user, and on the machine, that started it; or start a new run"
            raise bad_input(run, f"cannot be resumed, because its hidden variant is not in {self.path}", remedy)
        return Secrets(*json.loads((self.path / "secrets.json").read_bytes()))

    def remember_folder(self, run: Path) -> None:
        write_atomic(self.path / "folder", os.fsencode(run.resolve()))

    def remember_passed(self, names: Collection[str]) -> None:
        """A secret that is no longer passed could no longer be taken out of what the entrant wrote."""
        path = self.path / "passed.json"
        if dropped := sorted(set(json.loads(path.read_bytes()) if path.exists() else ()) - set(names)):
            raise bad_input("", f"lacks {', '.join(dropped)}, which this run had", "Pass it again", "--pass-env")
        write_atomic(path, json.dumps(sorted(names)))

    def context(self, secrets: Secrets, wipes: int) -> Context:
        return Context(self.path / "contexts" / name_for(secrets.salt, wipes)[:16])

    def prepare(self, context: Context, history: History, commit: str, home_from: Path | None) -> None:
        """Make `context` ready for a phase that starts at `commit`, and destroy the earlier contexts."""
        if not context.folder.exists():
            draft = Context(self.scratch / "context")
            _new_home(draft.home, home_from)
            history.clone(commit, draft.workspace)
            for leftover in (self.next_repository, self._checkpoint, context.folder.parent):
                remove(leftover)
            context.folder.parent.mkdir()
            draft.folder.rename(context.folder)
        elif self.next_repository.exists():
            remove(context.workspace / ".git")
            self.next_repository.rename(context.workspace / ".git")
        for folder in (context.home, context.temp):
            folder.mkdir(exist_ok=True)

    def save_workspace(self, context: Context) -> None:
        remove(self._checkpoint)
        if not copy_entries(context.workspace, self._checkpoint, but=("target",)):
            remove(self._checkpoint)

    def restore_workspace(self, context: Context, history: History, commit: str) -> None:
        """Back to how the phase found it: with its ignored files, if they could be saved."""
        remove(self.next_repository)
        remove(context.workspace)
        if not (self._checkpoint.exists() and copy_entries(self._checkpoint, context.workspace)):
            remove(context.workspace)
            history.clone(commit, context.workspace)


def run_of(place: Path) -> Path:
    """The run folder that `place` is, or in whose workspace it lies."""
    states = (state for state in place.resolve().parents if state.parent == state_folder() / "runs")
    return next((Path(os.fsdecode((state / "folder").read_bytes())) for state in states), place)


def _new_home(home: Path, home_from: Path | None) -> None:
    (home / ".cargo").mkdir(parents=True)
    if (mirrors := cargo_home() / "config.toml").is_file():
        shutil.copyfile(mirrors, home / ".cargo/config.toml")
    if home_from and not copy_entries(home_from, home):
        raise bad_input(home_from, "could not be copied", "Check its permissions and the free space", "--home-from")
