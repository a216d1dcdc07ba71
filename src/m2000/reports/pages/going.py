"""How a run stands that has no page of its own yet."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from m2000.conductor.status import run_status
from m2000.conductor.stored.folder import PAGE, RunFolder
from m2000.conductor.task.registry import task_of
from m2000.documents.problems import InputError
from m2000.reports.status import status_lines
from m2000.system.locks import is_locked


class RunStanding(NamedTuple):
    """`outcomes` are the terminal's lines on the phases that have ended. The scores are hidden `until` something."""

    state: str
    lines: list[str]
    outcomes: Sequence[str]
    until: str = "the run ends"


def is_being_captured(run: RunFolder) -> bool:
    return not run.digest_of(PAGE) and is_locked(run.path)


def standing_of_run(run: RunFolder, holds_a_live_key: bool) -> RunStanding:
    done = len((record := run.record()).phases)
    if record.finished:
        over = [f"{done} of {done} phases are done."]
        if holds_a_live_key:
            return RunStanding("its pair is unfinished", over, [], "every lane of its pair has ended")
        return RunStanding("running", [*over, "The game's pictures are being captured."], [], "that is done")
    try:
        status = run_status(run, task_of(run))
    except InputError:
        return RunStanding("unfinished", [f"Phases done: {done}. It goes on only on the machine that began it."], [])
    count = f"{done} of {status.phases} phases are done."
    if is_locked(run.path):
        pulse = [f"Phase {done + 1} is at work: {status.pulse}"] if status.pulse and status.pulse.is_recent else []
        waits = record.current and record.current.has_failed
        return RunStanding(
            "running", [count, *(["It waits to begin a try again."] if waits else pulse)], status.outcomes
        )
    if record.entrant.by_hand:
        return RunStanding("played by hand", [count, *status_lines(status, os.fspath(run.path))], status.outcomes)
    return RunStanding(
        "stopped", [count, "Nothing is at work on it. The same `m2000 run` resumes it."], status.outcomes
    )
