"""The process that conducts one job. It stops, with its entrant, when its standard input closes."""

import json
import os
import signal
import sys
import threading
from base64 import b64decode
from importlib import import_module
from pathlib import Path

from m2000.campaigns.job import DONE, JOB_FILE, RUN, Job
from m2000.conductor.captures import capture_run
from m2000.conductor.checkup import prepared
from m2000.conductor.command import paths_in, require_program
from m2000.conductor.conduct import conduct
from m2000.conductor.environment import passed_values
from m2000.conductor.folder import RunFolder
from m2000.conductor.setup import Host, Setup
from m2000.conductor.task import Task
from m2000.documents.loader import load_data
from m2000.documents.problems import InputError
from m2000.system.faults import BenchmarkFault
from m2000.system.locks import locked
from m2000.system.sandbox import why_missing
from m2000.system.trees import remove


def _follow_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def _unpack(job: Job, root: Path) -> dict[str, Path]:
    remove(root)
    for field, files in job.folders.items():
        (root / field).mkdir(parents=True)
        for name, packed in files.items():
            (path := root / field / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b64decode(packed.base64))
            path.chmod(0o755 if packed.executable else 0o644)
    return {field: root / field for field in job.folders}


def _conduct(folder: Path) -> None:
    job = Job.model_validate(json.loads((folder / JOB_FILE).read_bytes()))
    folders, run = _unpack(job, folder / "lane"), RunFolder(folder / RUN)
    sandboxed, files = job.sandboxed and not why_missing(), folders.get("files")
    require_program(job.command, folders.get("startingFiles"), "the entrant")
    named = [*paths_in(job.command), *filter(None, [files])]
    hidden = list(map(Path, job.hidden))
    host = Host(sandboxed, folders.get("homeFrom"), passed_values(job.pass_env), hidden, named, files)
    task: Task = import_module(job.task_module).TASK
    setup = Setup(
        task,
        load_data(job.scenario, "the scenario", task.scenario),
        load_data(job.bank, "the item bank", task.bank) if job.bank and task.bank else None,
        job.entrant,
        job.variant,
        job.phase_timeout,
        folders.get("startingFiles"),
        job.built_in,
        job.public_bank,
    )
    setup, entrant = prepared(setup, host, job.command, None)
    conduct(run, setup, host, entrant, lambda _: None)
    if job.capture:
        capture_run(run, task, job.capture, sandboxed, twice=True)
    (folder / DONE).touch()


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        with locked(folder / "process"):  # an earlier process may still be stopping
            _conduct(folder)
    except (InputError, BenchmarkFault, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
