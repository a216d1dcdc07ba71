"""Lanes that are played by hand: the campaign hands out a workspace, and takes it back."""

import json
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.agenda import Agenda, LaneRun
from m2000.campaigns.job import JOB_FILE, RUN, finished_files, forget, job_folder
from m2000.campaigns.lane import finish, unpacked
from m2000.conductor.conduct import start, submit
from m2000.conductor.folder import RECORD, RunFolder
from m2000.conductor.state import run_of
from m2000.conductor.status import Status, run_status
from m2000.documents.problems import bad_input
from m2000.system.files import write_atomic


class HandedOut(NamedTuple):
    run: LaneRun
    status: Status


def hand_out(agenda: Agenda, at_once: int) -> list[HandedOut]:
    """Store the runs that are finished, and begin others until `at_once` are open. The agenda must be held."""
    for run in _open_runs(agenda):
        if _opened(agenda, run).record.finished:
            job, setup, _ = unpacked(folder := job_folder(run.entry.job))
            finish(folder, job, setup.task)
            agenda.accept(run, finished_files(job.id))
            forget([job.id])
            agenda.say(f"{run} finished")
    runs = _open_runs(agenda)
    waiting = [run for run in agenda.due(by_hand=True) if str(run) not in map(str, runs)]
    for run in waiting[: max(at_once - len(runs), 0)]:
        run, job = agenda.begin(run, is_held=False)
        job_folder(job.id).mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomic(job_folder(job.id) / JOB_FILE, json.dumps(job.model_dump()))
        runs.append(run)
    return [HandedOut(run, _opened(agenda, run)) for run in runs]


def take_back(agenda: Agenda, name: str | None, force: bool) -> None:
    """End the open phase of the run that `name` gives as PAIR/LANE. It may be left out if only one is open."""
    runs = {f"{run.pair.pair_id}/{run.side}": run for run in _open_runs(agenda)}
    if not runs:
        raise bad_input(agenda.file, "has no open run", "Get one with `m2000 campaign next`")
    here = run_of(Path()).resolve()
    inside = (key for key, run in runs.items() if _folder(run).path == here or len(runs) == 1)
    if (name := name or next(inside, "")) not in runs:
        raise bad_input("", "name the run to hand in", f"Give one of {', '.join(runs)}")
    run, _ = agenda.note(runs[name])
    _, setup, host = unpacked(job_folder(run.entry.job))
    if not _folder(run).record().finished:
        submit(_folder(run), setup.task, host, force, agenda.say)


def _folder(run: LaneRun) -> RunFolder:
    return RunFolder(job_folder(run.entry.job) / RUN)


def _open_runs(agenda: Agenda) -> list[LaneRun]:
    return [run for run in agenda.due(by_hand=True) if (job_folder(run.entry.job) / JOB_FILE).exists()]


def _opened(agenda: Agenda, run: LaneRun) -> Status:
    """It also finishes a start or a submit that was cut short."""
    _, setup, host = unpacked(job_folder(run.entry.job))
    folder = _folder(run)
    current = folder.record().current if (folder.path / RECORD).exists() else None
    if not current or current.turn or run_status(folder, setup.task).lost:
        start(folder, setup, host, agenda.say)
    return run_status(folder, setup.task)
