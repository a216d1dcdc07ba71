"""Lanes that are played by hand: the campaign hands out a workspace, and takes it back."""

from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.running.agenda import Agenda, LaneRun
from m2000.campaigns.running.job import JOB_FILE, RUN, finished_files, forget, job_folder, read_job
from m2000.campaigns.running.lane import finish
from m2000.conductor.conduct import start, submit
from m2000.conductor.status import Status, run_status
from m2000.conductor.stored.folder import RECORD, RunFolder
from m2000.conductor.workspace.state import run_of
from m2000.documents.problems import bad_input
from m2000.system.files import write_atomic


class HandedOut(NamedTuple):
    run: LaneRun
    status: Status


def hand_out(agenda: Agenda, at_once: int) -> list[HandedOut]:
    """Store the runs that are finished, and begin others until `at_once` are open. The agenda must be held."""
    for run in _open_runs(agenda):
        if _opened(agenda, run).record.finished:
            finish(folder := job_folder(run.entry.job), job := read_job(folder))
            agenda.accept(run, finished_files(job.id))
            forget([job.id])
            agenda.say(f"{run} finished")
    runs = _open_runs(agenda)
    waiting = [run for run in agenda.due(by_hand=True) if str(run) not in map(str, runs)]
    for run in waiting[: max(at_once - len(runs), 0)]:
        run, job = agenda.begin(run, is_held=False)
        job_folder(job.id).mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomic(job_folder(job.id) / JOB_FILE, job.to_json())
        runs.append(run)
    return [HandedOut(run, _opened(agenda, run)) for run in runs]


def take_back(agenda: Agenda, name: str | None, force: bool) -> None:
    """End the open phase of the run that `name` gives as PAIR/LANE. It may be left out if only one is open."""
    runs = {run.name: run for run in _open_runs(agenda)}
    if not runs:
        raise bad_input(agenda.file, "has no open run", "Get one with `m2000 campaign next`")
    here = run_of(Path()).resolve()
    inside = (key for key, run in runs.items() if _folder(run).path == here or len(runs) == 1)
    if (name := name or next(inside, "")) not in runs:
        raise bad_input("", "name the run to hand in", f"Give one of {', '.join(runs)}")
    run, _ = agenda.note(runs[name])
    job = read_job(folder := job_folder(run.entry.job))
    if not _folder(run).record().finished:
        submit(_folder(run), job.assignment().task, job.unpacked_spec(folder), force, agenda.say)


def _folder(run: LaneRun) -> RunFolder:
    return RunFolder(job_folder(run.entry.job) / RUN)


def _open_runs(agenda: Agenda) -> list[LaneRun]:
    return [run for run in agenda.due(by_hand=True) if (job_folder(run.entry.job) / JOB_FILE).exists()]


def _opened(agenda: Agenda, run: LaneRun) -> Status:
    """Open the run. This also finishes a start or a submit that was cut short."""
    job, folder = read_job(job_folder(run.entry.job)), _folder(run)
    assignment = job.assignment()
    current = folder.record().current if (folder.path / RECORD).exists() else None
    if not current or current.turn or run_status(folder, assignment.task).lost:
        start(folder, assignment, job.unpacked_spec(job_folder(job.id)), agenda.say)
    return run_status(folder, assignment.task)
