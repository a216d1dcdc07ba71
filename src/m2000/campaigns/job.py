"""One lane of one pair, as a message to a machine that shares no files with the coordinator."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from m2000.conductor.record import RunEntrant
from m2000.documents.base import Part
from m2000.system.faults import BenchmarkFault, CostLimitError, ProviderFault, UnknownCostError
from m2000.system.files import write_atomic, write_quickly
from m2000.system.folders import Entries, Entry
from m2000.system.locks import locked
from m2000.system.places import state_folder
from m2000.system.trees import remove
from m2000.visual.plan import CapturePlan

JOB_FORMAT = 4

JOB_FILE, RUN, DONE, PROGRESS, ALLOWANCE = "job.json", "run", "done", "progress.json", "allowance.json"
LANE_EXITS: dict[int, type[Exception]] = {75: ProviderFault, 76: CostLimitError, 77: UnknownCostError}


class PackedFile(Part):
    """A file, a link, or an empty folder."""

    base64: str = ""
    executable: bool = False
    link: str | None = None
    is_folder: bool = False


class Job(Part):
    """It travels as JSON. `folders` holds the lane's files by the campaign's field, and `pass_env` only names."""

    id: str
    task_module: str
    behaviour: str
    scenario: dict[str, Any]
    bank: dict[str, Any] | None
    built_in: bool
    public_bank: bool
    entrant: RunEntrant
    variant: str
    phase_timeout: float | None
    scoring: int
    command: str
    recipe: dict[str, Any] | None
    model: str | None
    arguments: list[str]
    settings: dict[str, str]
    retries: int
    allowance: float | None
    folders: dict[str, dict[str, PackedFile]]
    pass_env: list[str]
    hidden: list[str]
    sandboxed: bool
    capture: CapturePlan | None
    reviewed: bool
    private_files: list[str] = []
    shown: list[str] = []
    servers: list[str] = []


class LaneProgress(Part):
    """`step` is what the run last said, and `pulse` what its entrant is doing."""

    done: int = 0
    phases: int = 0
    seconds: float = 0
    cost_usd: float | None = None
    unreported_usd: float = 0
    step: str = "starting"
    pulse: str = ""


def behaviour_of(task_module: str) -> str:
    """What a worker must have in common with the coordinator."""
    return f"job format {JOB_FORMAT}, {import_module(task_module).TASK.versions}"


def pack(entries: Entries) -> dict[str, PackedFile]:
    return {name: _packed(entry) for name, entry in entries.items()}


def _packed(entry: Entry) -> PackedFile:
    if not entry.is_file:
        return PackedFile(link=entry.target, is_folder=entry.target is None)
    return PackedFile(base64=b64encode(entry.path.read_bytes()).decode(), executable=os.access(entry.path, os.X_OK))


def job_folder(job: str) -> Path:
    """It outlives the job until the coordinator has stored the run, so that a kill on either side loses nothing."""
    return state_folder() / "lanes" / job


_working: set["subprocess.Popen[bytes]"] = set()


def work(message: str) -> dict[str, bytes]:
    """Conduct the run in a process of its own, or go on with it, and return its folder's files."""
    job = Job.model_validate(json.loads(message))
    if job.behaviour != behaviour_of(job.task_module):
        raise BenchmarkFault("the worker has another version of the scorer")
    with locked(folder := job_folder(job.id)):
        if not (folder / DONE).exists():
            folder.chmod(0o700)  # the job holds the variant, and the lane's secrets
            write_atomic(folder / JOB_FILE, message)
            write_quickly(folder / ALLOWANCE, json.dumps(job.allowance).encode())
            command = [sys.executable, "-P", "-m", "m2000.campaigns.lane", str(folder)]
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


def forget(jobs: Iterable[str]) -> None:
    for job in jobs:
        remove(job_folder(job))
