"""One lane of one pair, as a message to a machine that shares no files with the coordinator."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.inputs import scorer_digest
from m2000.contracts.capture import CapturePlan
from m2000.runs.setup import Setup
from m2000.system.digests import files_in
from m2000.system.faults import BenchmarkFault
from m2000.system.files import write_atomic
from m2000.system.locks import locked
from m2000.system.places import state_folder
from m2000.system.trees import remove

JOB_FILE, RUN, DONE = "job.pickle", "run", "done"


class Packed(NamedTuple):
    content: bytes
    executable: bool


@dataclass(frozen=True)
class Job:
    """`folders` holds the lane's files by the campaign's field. `pass_env` holds names: secrets never travel."""

    id: str
    scorer: str
    setup: Setup
    command: str
    folders: Mapping[str, Mapping[str, Packed]]
    pass_env: Sequence[str]
    hidden: Sequence[Path]
    sandboxed: bool
    capture: CapturePlan | None


def pack(folder: Path) -> dict[str, Packed]:
    return {name: Packed(path.read_bytes(), os.access(path, os.X_OK)) for name, path in files_in(folder).items()}


def job_folder(job: str) -> Path:
    """It outlives the job until the coordinator has stored the run, so that a kill on either side loses nothing."""
    return state_folder() / "lanes" / job


_working: set["subprocess.Popen[bytes]"] = set()


def work(job: Job) -> dict[str, bytes]:
    """Conduct the run in a process of its own, or go on with it, and return its folder's files."""
    if job.scorer != scorer_digest():
        raise BenchmarkFault("the worker has another version of the scorer")
    with locked(folder := job_folder(job.id)):
        if not (folder / DONE).exists():
            write_atomic(folder / JOB_FILE, pickle.dumps(job))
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
                raise BenchmarkFault(words[-1000:].rstrip(".") or "the lane's process was stopped")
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


def forget(jobs: Iterable[str]) -> None:
    for job in jobs:
        remove(job_folder(job))
