"""The process that conducts one job. It stops, with its entrant, when its standard input closes."""

import json
import os
import signal
import sys
import threading
from pathlib import Path

from m2000.campaigns.running.job import ALLOWANCE, DONE, HOLD, LANE_EXITS, PROGRESS, RUN, Job, LaneProgress, read_job
from m2000.conductor.captures import capture_run
from m2000.conductor.checkup import checked
from m2000.conductor.conduct import Supervisor, conduct
from m2000.conductor.entrant.command import require_program
from m2000.conductor.entrant.process import CommandEntrant
from m2000.conductor.entrant.pulse import Pulse
from m2000.conductor.status import run_status
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import Task
from m2000.documents.problems import InputError
from m2000.system.faults import BenchmarkFault, CostLimitError
from m2000.system.files import write_quickly
from m2000.system.locks import WAIT_LISTENERS, locked


def _follow_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def finish(folder: Path, job: Job) -> None:
    if job.capture:
        sandboxed = job.spec.isolation.sandboxed
        capture_run(RunFolder(folder / RUN), job.assignment().task, job.capture, sandboxed, twice=job.reviewed)
    (folder / DONE).touch()


class _Reporter:
    """It tells the coordinator how far the run is, and never how well it does."""

    def __init__(self, folder: Path, task: Task) -> None:
        self._folder, self._task, self._progress = folder, task, LaneProgress()
        self._recorded_cost: float | None = None

    def say(self, line: str) -> None:
        self._count(step=line.strip())

    def phase_ended(self, outcome: str) -> None:
        self._count()

    def waits(self, until: float) -> None:
        self._write(waits_until=until)

    def show(self, pulse: Pulse) -> None:
        costs = [cost for cost in (self._recorded_cost, pulse.cost_usd) if cost is not None]
        self._write(pulse=str(pulse), clock=pulse.clock, cost_usd=sum(costs) if costs else None)

    def _count(self, **changes: object) -> None:
        record = (run := RunFolder(self._folder / RUN)).record()
        self._recorded_cost = record.cost_usd
        self._write(
            done=len(record.phases),
            phases=self._progress.phases or run_status(run, self._task).phases,
            seconds=sum(phase.turn.seconds + phase.judge_seconds for phase in record.phases),
            cost_usd=record.cost_usd,
            unreported_usd=record.unreported_usd,
            pulse="",
            clock="",
            **changes,
        )

    def _write(self, **changes: object) -> None:
        self._progress = self._progress.model_copy(update=changes)
        write_quickly(self._folder / PROGRESS, self._progress.model_dump_json().encode())


def _conduct(folder: Path) -> None:
    job = read_job(folder)
    assignment, spec = job.assignment(), job.unpacked_spec(folder)
    if spec.entrant.command:
        require_program(spec.entrant.command, spec.set_up.starting_files, "the entrant")
    spec, reporter = checked(assignment, spec), _Reporter(folder, assignment.task)
    WAIT_LISTENERS.append(reporter.say)
    supervisor = Supervisor(
        reporter.say,
        reporter.phase_ended,
        allowance=lambda: json.loads((folder / ALLOWANCE).read_bytes()),
        waits=reporter.waits,
        held_until=lambda: json.loads((folder / HOLD).read_bytes()),
    )
    conduct(RunFolder(folder / RUN), assignment, spec, CommandEntrant(spec, reporter.show), supervisor)
    if job.capture:
        reporter.say("capturing the game's pictures")
    finish(folder, job)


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
