"""Runs that touch no disk and start no entrant process, for calibration. The phases are conducted as always."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from m2000.conductor.conduct import play_phases
from m2000.conductor.entrant.spec import RunSpec, SetUp
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.opening import Assignment, new_record
from m2000.conductor.run import Run
from m2000.conductor.stored.folder import BANK, RECORD, SCENARIO, RunFolder
from m2000.conductor.stored.record import CheckedRecord, Seal, Start, Turn
from m2000.conductor.task.parts import StoredPhase
from m2000.conductor.task.team import TeamCommit, apply_edits
from m2000.conductor.workspace.repository import Workspace
from m2000.conductor.workspace.state import Secrets
from m2000.documents.digests import digest, name_for
from m2000.games.source import GameSource
from m2000.system.files import write_texts
from m2000.system.places import scratch_folder
from m2000.system.scrub import Scrubber

Files = dict[str, str]


class MemoryTurn(NamedTuple):
    """The entrant changes `files`, and returns its answer. Only an oracle may look at the `key`."""

    packet: Mapping[str, str]
    files: Files
    head: str
    key: Any = None


@dataclass(frozen=True)
class MemoryFolder(RunFolder):
    files: dict[str, bytes] = field(default_factory=dict)

    def read(self, name: str) -> bytes:
        return self.files[name]

    def read_if_present(self, name: str) -> bytes | None:
        return self.files.get(name)

    def discard(self, name: str) -> None:
        self.files.pop(name, None)

    def digest_of(self, name: str) -> str | None:
        return digest(self.files.get(name, b""))

    def record(self) -> CheckedRecord:
        return self.load(RECORD, CheckedRecord)

    def write(self, name: str, content: str | bytes) -> dict[str, str]:
        self.files[name] = content.encode() if isinstance(content, str) else content
        return {name: digest(self.files[name])}


class MemoryWorkspace(Workspace[MemoryTurn]):
    def __init__(self, sandboxed: bool) -> None:
        self.sandboxed, self.written = sandboxed, b""
        self._files, self._commits, self._scrubber = Files(), dict[str, Files](), Scrubber({})

    def first_commit(self, files: Mapping[str, str], set_up: SetUp, earlier: Sequence[TeamCommit] = ()) -> str:
        self._commits[commit := name_for(0)] = dict(files)
        _apply(self._commits[commit], earlier)
        return commit

    def add_team_commits(self, number: int, head: str, commits: Sequence[TeamCommit]) -> Start | None:
        if not commits:
            return None
        self._commits[commit := name_for("before", number)] = dict(self._commits[head])
        return Start(commit=commit, unapplied=_apply(self._commits[commit], commits))

    def prepare(self, wipes: int, number: int, head: str, packet: Mapping[str, str], again: bool) -> MemoryTurn:
        self._files = dict(self._commits[head])
        return MemoryTurn(packet, self._files, head)

    def answer(self, wipes: int) -> bytes | None:
        return self.written

    def scrubber(self, wipes: int, packet: Iterable[bytes]) -> Scrubber:
        return self._scrubber

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        self._commits[commit := name_for(number)] = self._files
        found = named if named in self._commits else None
        return Seal(commit=commit, tree=name_for(sorted(self._files.items())), incidents=[], handoff_commit=found)

    def source(self, seal: Seal) -> GameSource:
        export = partial(write_texts, files=self._commits[seal.commit])
        return GameSource(export, self.sandboxed, scratch_folder(), content=seal.tree, history_holds=self._holds)

    def _holds(self, text: str) -> bool:
        return any(text in content for files in self._commits.values() for content in files.values())


def _apply(files: Files, commits: Sequence[TeamCommit]) -> list[str]:
    """Returns the ids of those that cannot apply."""
    return [commit.id for commit in commits if not apply_edits(files, commit.edits)]


def conduct_in_memory(
    assignment: Assignment, spec: RunSpec, entrant: Callable[[MemoryTurn], object]
) -> list[StoredPhase]:
    """The isolation is for the judge, which plays the game as it does in any run."""
    folder, hidden = MemoryFolder(Path("run")), MemoryFolder(Path("state"))
    workspace, secrets = MemoryWorkspace(spec.isolation.sandboxed), Secrets(name_for("salt"), assignment.variant or "")
    folder.write(RECORD, new_record(assignment, spec, secrets).to_json())
    folder.write(SCENARIO, assignment.scenario_text)
    if assignment.bank:
        hidden.write(BANK, assignment.bank.to_json())

    def take_turn(turn: OpenTurn[MemoryTurn]) -> TurnOutcome:
        workspace.written = json.dumps(entrant(turn.place._replace(key=run.key().key))).encode()
        return TurnOutcome(Turn(ending="exited", exit_status=0, seconds=0, sandboxed=False))

    run = Run(assignment.task, folder, hidden, secrets, workspace)
    run.make_first_commit(spec.set_up)
    play_phases(run, take_turn, spec.limits)
    return run.past
