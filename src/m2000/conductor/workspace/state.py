"""The private side of an unfinished run: its secrets and keys, and where the entrant works."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.entrant.context import Context
from m2000.conductor.stored.folder import BANK, RunFolder
from m2000.documents.base import Document
from m2000.documents.digests import name_for
from m2000.documents.problems import bad_input
from m2000.system.files import write_atomic, write_quickly
from m2000.system.places import state_folder, work_folder
from m2000.system.trees import remove


class Secrets(NamedTuple):
    salt: str
    variant: str


class RunState:
    """The private folder of a run. It is hidden from every entrant, and deleted when the run ends.

    Each step here can be cut short by a kill and done again.
    """

    def __init__(self, run_id: str) -> None:
        self.path = state_folder() / "runs" / run_id
        self.files = RunFolder(self.path)
        self.work = self._earlier_work() or work_folder() / "runs" / run_id
        self.scratch = self.work / "scratch"
        self.next_repository = self.work / "next.git"
        self.uncommitted = self.path / "uncommitted"
        """The starting files that are in no commit. Each new workspace gets them."""

    def _earlier_work(self) -> Path | None:
        """Where the run has worked so far, if that is still there. M2000_WORK may have changed since."""
        if (self.path / "contexts").exists():  # as in every run of the first release
            return self.path
        with suppress(OSError):
            work = Path(os.fsdecode((self.path / "work").read_bytes()))
            if (work / "folder").stat().st_uid == os.getuid():
                return work
        return None

    @property
    def has_work_folder(self) -> bool:
        """False if it was emptied, as a reboot may do."""
        return (self.work / "folder").is_file()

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
        if not self.has_work_folder:
            for remains in (self.work / "contexts", self.next_repository):
                remove(remains)
        write_atomic(self.work / "folder", os.fsencode(run.resolve()))
        write_atomic(self.path / "work", os.fsencode(self.work))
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

    @property
    def private_files(self) -> list[str]:
        path = self.path / "private-files.json"
        return list(json.loads(path.read_bytes())) if path.exists() else []

    def remember_private_files(self, names: Collection[str]) -> None:
        write_atomic(self.path / "private-files.json", json.dumps(list(names)))

    @property
    def outcomes(self) -> list[str]:
        """What the terminal said of each phase that has ended."""
        return json.loads(file.read_bytes()) if (file := self.path / "outcomes.json").exists() else []

    def remember_outcome(self, line: str) -> None:
        write_quickly(self.path / "outcomes.json", json.dumps([*self.outcomes, line.strip()]).encode())

    def context(self, secrets: Secrets, wipes: int) -> Context:
        return Context(self.work / "contexts" / name_for(secrets.salt, wipes)[:16])


def run_of(place: Path) -> Path:
    """The run folder that `place` is, or in whose workspace it lies."""
    states = (
        state for state in place.resolve().parents if state.parent in (state_folder() / "runs", work_folder() / "runs")
    )
    return next((Path(os.fsdecode((state / "folder").read_bytes())) for state in states), place)
