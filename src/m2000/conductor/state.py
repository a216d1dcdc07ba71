"""The private side of an unfinished run: its secrets and keys, and the entrant's context."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.context import Context, new_home
from m2000.conductor.folder import BANK, RunFolder
from m2000.conductor.history import History
from m2000.documents.base import Document
from m2000.documents.digests import name_for
from m2000.documents.problems import bad_input
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, write_atomic
from m2000.system.places import state_folder, work_folder
from m2000.system.trees import copy_entries, remove


class Secrets(NamedTuple):
    salt: str
    variant: str


class RunState:
    """It lies outside the run folder, where the sandbox hides it from every entrant, and is deleted when the run ends.

    Each step here can be cut short by a kill and done again.
    """

    def __init__(self, run_id: str) -> None:
        self.path = state_folder() / "runs" / run_id
        self.files = RunFolder(self.path)
        began_here = (self.path / "contexts").exists()  # as every run of the first release did
        self.work = self.path if began_here else work_folder() / "runs" / run_id
        self.scratch = self.work / "scratch"
        self.next_repository = self.work / "next.git"
        self._checkpoints = self.work / "checkpoint", self.work / "checkpoint-home", self.work / "checkpoint-temp"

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
        write_atomic(self.work / "folder", os.fsencode(run.resolve()))
        self.work.chmod(0o700)

    def destroy(self) -> None:
        remove(self.work)
        remove(self.path)

    def remember_passed(self, names: Collection[str]) -> None:
        """A secret that is no longer passed could no longer be taken out of what the entrant wrote."""
        path = self.path / "passed.json"
        if dropped := sorted(set(json.loads(path.read_bytes()) if path.exists() else ()) - set(names)):
            raise bad_input("", f"lacks {', '.join(dropped)}, which this run had", "Pass it again", "--pass-env")
        write_atomic(path, json.dumps(sorted(names)))

    def context(self, secrets: Secrets, wipes: int) -> Context:
        return Context(self.work / "contexts" / name_for(secrets.salt, wipes)[:16])

    def prepare(self, context: Context, history: History, commit: str, home_from: Path | None) -> None:
        """Make `context` ready for a phase that starts at `commit`, and destroy the earlier contexts."""
        if not context.folder.exists():
            draft = Context(self.scratch / "context")
            new_home(draft.home, home_from)
            history.clone(commit, draft.workspace)
            for leftover in (self.next_repository, *self._checkpoints, context.folder.parent):
                remove(leftover)
            context.folder.parent.mkdir()
            draft.folder.rename(context.folder)
        elif self.next_repository.exists():
            for name in ("worktrees", "modules"):  # m2000's git never reads them, but the entrant's needs them
                if is_inside(linked := context.workspace / ".git" / name, context.workspace) and linked.is_dir():
                    with suppress(OSError):
                        linked.rename(self.next_repository / name)
            remove(context.workspace / ".git")
            self.next_repository.rename(context.workspace / ".git")
        context.begin_try()

    def save(self, context: Context) -> None:
        for folder, checkpoint in zip(context.own, self._checkpoints, strict=False):
            remove(checkpoint)
            remove(draft := self.scratch / checkpoint.name)
            but = ["target"] * (folder == context.workspace)
            with suppress(OSError):
                if copy_entries(folder, draft, but):
                    draft.rename(checkpoint)

    def restore(self, context: Context, history: History, commit: str) -> None:
        """Back to how the phase found it: with the ignored files and the agent's chat, if they could be saved."""
        remove(self.next_repository)
        remove(context.workspace)
        for folder, checkpoint in zip(context.own, self._checkpoints, strict=False):
            if checkpoint.exists():
                remove(folder)
                if not copy_entries(checkpoint, folder):
                    raise BenchmarkFault(f"{folder} cannot be restored; check the free space")
        if not context.workspace.exists():
            history.clone(commit, context.workspace)


def run_of(place: Path) -> Path:
    """The run folder that `place` is, or in whose workspace it lies."""
    states = (
        state for state in place.resolve().parents if state.parent in (state_folder() / "runs", work_folder() / "runs")
    )
    return next((Path(os.fsdecode((state / "folder").read_bytes())) for state in states), place)
