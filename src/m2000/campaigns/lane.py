"""The process that conducts one job. It stops, with its entrant, when its standard input closes."""

import json
import os
import signal
import sys
import threading
from base64 import b64decode
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from m2000.agents.recipe import Agent, Recipe
from m2000.campaigns.job import ALLOWANCE, DONE, JOB_FILE, LANE_EXITS, PROGRESS, RUN, Job, LaneProgress
from m2000.conductor.captures import capture_run
from m2000.conductor.checkup import prepared
from m2000.conductor.command import require_program
from m2000.conductor.conduct import conduct
from m2000.conductor.environment import passed_values
from m2000.conductor.folder import RunFolder
from m2000.conductor.limits import StopRules
from m2000.conductor.pulse import Pulse
from m2000.conductor.setup import Host, Setup
from m2000.conductor.status import run_status
from m2000.conductor.task import Task
from m2000.documents.loader import load_data
from m2000.documents.problems import InputError
from m2000.system.faults import BenchmarkFault, CostLimitError
from m2000.system.files import write_quickly
from m2000.system.locks import WAIT_LISTENERS, locked
from m2000.system.network import read_server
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
            if packed.link is not None:
                path.symlink_to(packed.link)
            elif packed.is_folder:
                path.mkdir(exist_ok=True)
            else:
                path.write_bytes(b64decode(packed.base64))
                path.chmod(0o755 if packed.executable else 0o644)
    return {field: root / field for field in job.folders}


def unpacked(folder: Path) -> tuple[Job, Setup, Host]:
    """The job in `folder`, with its files written out."""
    job = Job.model_validate(json.loads((folder / JOB_FILE).read_bytes()))
    if job.sandboxed and (reason := why_missing()):
        raise BenchmarkFault(f"this worker has no sandbox: {reason}. --no-sandbox allows that")
    folders, agent = _unpack(job, folder / "lane"), _agent(job)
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
        job.scoring,
        job.private_files,
    )
    host = Host(
        sandboxed=job.sandboxed,
        command=agent.command if agent else job.command,
        agent=agent,
        settings=job.settings,
        passed=passed_values(job.pass_env, agent),
        home_from=folders.get("homeFrom"),
        lane_files=folders.get("files"),
        given=[setup.starting_files] if setup.starting_files else [],
        hidden=list(map(Path, job.hidden)),
        shown=list(map(Path, job.shown)),
        servers=list(map(read_server, job.servers)),
    )
    return job, setup, host


def finish(folder: Path, job: Job, task: Task) -> None:
    if job.capture:
        capture_run(RunFolder(folder / RUN), task, job.capture, job.sandboxed, twice=job.reviewed)
    (folder / DONE).touch()


def _agent(job: Job) -> Agent | None:
    return Agent(load_data(job.recipe, "the recipe", Recipe), job.model, job.arguments) if job.recipe else None


class _Reporter:
    def __init__(self, folder: Path, task: Task) -> None:
        self._folder, self._task, self._progress = folder, task, LaneProgress()

    def say(self, line: str) -> None:
        record = (run := RunFolder(self._folder / RUN)).record()
        self._write(
            done=len(record.phases),
            phases=self._progress.phases or run_status(run, self._task).phases,
            seconds=sum(phase.turn.seconds + phase.judge_seconds for phase in record.phases),
            cost_usd=record.cost_usd,
            unreported_usd=record.unreported_usd,
            step=line.strip(),
            pulse="",
        )

    def show(self, pulse: Pulse) -> None:
        self._write(pulse=str(pulse))

    def _write(self, **changes: object) -> None:
        self._progress = self._progress.model_copy(update=changes)
        write_quickly(self._folder / PROGRESS, self._progress.model_dump_json().encode())


def _conduct(folder: Path) -> None:
    job, setup, host = unpacked(folder)
    if not job.recipe:
        require_program(job.command, setup.starting_files, "the entrant")
    (setup, entrant), reporter = prepared(setup, host), _Reporter(folder, setup.task)
    WAIT_LISTENERS.append(reporter.say)
    limits = StopRules(job.retries, lambda: json.loads((folder / ALLOWANCE).read_bytes()))
    conduct(RunFolder(folder / RUN), setup, host, replace(entrant, show=reporter.show), reporter.say, limits)
    if job.capture:
        reporter.say("capturing the game's pictures")
    finish(folder, job, setup.task)


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        with locked(folder / "process"):  # an earlier process may still be stopping
            _conduct(folder)
    except (InputError, BenchmarkFault, CostLimitError, OSError) as error:
        print(error)
        sys.exit(next((status for status, kind in LANE_EXITS.items() if type(error) is kind), 1))
    except KeyboardInterrupt:
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
