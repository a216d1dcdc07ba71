"""One lane of one pair, as a message to a machine that shares no files with the coordinator."""

import json
import os
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from m2000.campaigns.running.earlier_jobs import migrated_job
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.opening import Assignment
from m2000.conductor.stored.record import Versions
from m2000.conductor.task.registry import task_for
from m2000.documents.base import Part
from m2000.documents.loader import load_data
from m2000.system.faults import BenchmarkFault, CostLimitError, ProviderFault, UnknownCostError
from m2000.system.files import write_atomic, write_quickly
from m2000.system.folders import Entries, Entry
from m2000.system.locks import locked
from m2000.system.places import state_folder
from m2000.system.sandbox.bubblewrap import why_missing
from m2000.system.trees import remove
from m2000.visual.plan import CapturePlan

JOB_FORMAT = 6

JOB_FILE, RUN, DONE, PROGRESS, ALLOWANCE = "job.json", "run", "done", "progress.json", "allowance.json"
HOLD = "hold.json"
LANE_EXITS: dict[int, type[Exception]] = {75: ProviderFault, 76: CostLimitError, 77: UnknownCostError}


class PackedFile(Part):
    """A file, a link, or an empty folder."""

    base64: str = ""
    executable: bool = False
    link: str | None = None
    is_folder: bool = False

    def write_to(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.link is not None:
            path.symlink_to(self.link)
        elif self.is_folder:
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(b64decode(self.base64))
            path.chmod(0o755 if self.executable else 0o644)


class Job(Part):
    """All that is needed to play one run.

    It travels as JSON. `folders` holds the files of the set-up, since the paths in `spec` are the coordinator's.
    """

    id: str
    behaviour: str
    scenario: dict[str, Any]
    bank: dict[str, Any] | None
    built_in: bool
    public_bank: bool
    variant: str
    versions: Versions
    spec: RunSpec
    folders: dict[str, dict[str, PackedFile]]
    capture: CapturePlan | None
    reviewed: bool

    @classmethod
    def from_json(cls, text: str | bytes) -> "Job":
        return cls.model_validate(migrated_job(json.loads(text)), strict=False)

    def to_json(self) -> str:
        return json.dumps(self.model_dump(), default=os.fspath)

    def assignment(self) -> Assignment:
        task = task_for(self.scenario["schemaVersion"]).at(self.versions)
        scenario = load_data(self.scenario, "the scenario", task.scenario)
        bank = load_data(self.bank, "the item bank", task.bank) if self.bank and task.bank else None
        return Assignment(task, scenario, bank, self.variant, self.built_in, self.public_bank)

    def unpacked_spec(self, folder: Path) -> RunSpec:
        """The specification for this machine, with the set-up's files written into the job's `folder`."""
        if self.spec.isolation.sandboxed and (reason := why_missing()):
            raise BenchmarkFault(f"this worker has no sandbox: {reason}. --no-sandbox allows that")
        remove(root := folder / "lane")
        for name, files in self.folders.items():
            (root / name).mkdir(parents=True)
            for inner, packed in files.items():
                packed.write_to(root / name / inner)
        places: dict[str, Any] = {name: root / name for name in self.folders}
        return replace(self.spec, set_up=replace(self.spec.set_up, **places))


def read_job(folder: Path) -> Job:
    return Job.from_json((folder / JOB_FILE).read_bytes())


class LaneProgress(Part):
    """`step` is what the run last said, and `pulse` what its entrant is doing."""

    done: int = 0
    phases: int = 0
    seconds: float = 0
    cost_usd: float | None = None
    unreported_usd: float = 0
    step: str = ""
    pulse: str = ""
    clock: str = ""
    waits_until: float = 0


def behaviour_of(task_kind: str) -> str:
    """What a worker must have in common with the coordinator."""
    return f"job format {JOB_FORMAT}, {task_for(task_kind).versions}"


def pack(entries: Entries) -> dict[str, PackedFile]:
    return {name: _packed(entry) for name, entry in entries.items()}


def _packed(entry: Entry) -> PackedFile:
    if not entry.is_file:
        return PackedFile(link=entry.target, is_folder=entry.target is None)
    return PackedFile(base64=b64encode(entry.path.read_bytes()).decode(), executable=os.access(entry.path, os.X_OK))


def job_folder(job: str) -> Path:
    """Where a job works. It is kept until the coordinator has stored the run, so that no kill loses it."""
    return state_folder() / "lanes" / job


_working: set["subprocess.Popen[bytes]"] = set()


def work(message: str) -> dict[str, bytes]:
    """Conduct the run in a process of its own, or go on with it, and return its folder's files."""
    job = Job.from_json(message)
    if job.behaviour != behaviour_of(job.scenario["schemaVersion"]):
        raise BenchmarkFault("the worker has another version of the scorer")
    with locked(folder := job_folder(job.id)):
        if not (folder / DONE).exists():
            folder.chmod(0o700)  # the job holds the variant, and the lane's secrets
            write_atomic(folder / JOB_FILE, message)
            write_quickly(folder / ALLOWANCE, json.dumps(job.spec.limits.max_cost).encode())
            write_quickly(folder / HOLD, b"0")
            command = [sys.executable, "-P", "-m", "m2000.campaigns.running.lane", str(folder)]
            pipe = subprocess.PIPE
            with subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, start_new_session=True
            ) as lane:
                _working.add(lane)
                assert lane.stdout
                words = lane.stdout.read().decode(errors="replace").strip()
                _working.discard(lane)
                lane.wait()
            if not (folder / DONE).exists():
                fault = LANE_EXITS.get(lane.returncode, BenchmarkFault)
                raise fault(words[-1000:].rstrip(".") or "the lane's process was stopped")
        return finished_files(job.id)


def abandon() -> None:
    """Make this process's lanes stop, as they do when it dies."""
    for lane in list(_working):
        assert lane.stdin
        lane.stdin.close()


def finished_files(job: str) -> dict[str, bytes]:
    run = job_folder(job) / RUN
    return {path.relative_to(run).as_posix(): path.read_bytes() for path in run.rglob("*") if path.is_file()}


def held(jobs: Iterable[str]) -> dict[str, bool]:
    """Those of `jobs` that this machine has begun, and whether each is finished."""
    return {job: (job_folder(job) / DONE).exists() for job in jobs if job_folder(job).exists()}


def exchange(allowances: Mapping[str, float | None]) -> dict[str, str]:
    """Tell this machine's jobs how much each may have cost by now, and get the JSON of their progress."""
    found = {}
    for job, allowance in allowances.items():
        with suppress(OSError):
            if allowance is not None:
                write_quickly(job_folder(job) / ALLOWANCE, json.dumps(allowance).encode())
            found[job] = (job_folder(job) / PROGRESS).read_text("utf-8")
    return found


def hold(times: Mapping[str, float]) -> None:
    """Tell this machine's jobs the time before which each may begin no try."""
    for job, until in times.items():
        with suppress(OSError):
            write_quickly(job_folder(job) / HOLD, json.dumps(until).encode())


def forget(jobs: Iterable[str]) -> None:
    for job in jobs:
        remove(job_folder(job))
