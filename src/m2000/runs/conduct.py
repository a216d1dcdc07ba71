"""Driving the state machine: for a command all the way through, and for a person one phase at a time."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from m2000.contracts.checked.answer import ANSWER_NAME, read_answer
from m2000.contracts.checked.record import CheckedRecord, Turn
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.problems import InputError, Problem, bad_input
from m2000.contracts.text import shorten
from m2000.runs.entrant import Desk, Outcome
from m2000.runs.folder import SCENARIO, RunFolder
from m2000.runs.history import PACKET_FOLDER
from m2000.runs.machine import Run, opened
from m2000.runs.setup import Host, Setup
from m2000.runs.workroom import Workroom
from m2000.scenarios.variant import Variant, plan
from m2000.scoring.checked.played import Played

Progress = Callable[[str], None]


def conduct(folder: RunFolder, setup: Setup, host: Host, entrant: Callable[[Desk], Outcome], say: Progress) -> None:
    """Take the run to its end, from wherever it stands."""
    with opened(folder, setup, host) as run:
        while run and not run.record.finished:
            if run.awaits_entrant:
                desk = run.begin()
                say(_title(run))
                run.end_turn(entrant(desk))
            _catch_up(run, say)


def start(folder: RunFolder, setup: Setup, host: Host, say: Progress) -> None:
    with opened(folder, setup, host) as run:
        if run:
            _to_next_turn(run, say)


def submit(folder: RunFolder, host: Host, force: bool, say: Progress) -> None:
    """End the open phase. If an earlier submit was cut short, finish that one instead."""
    if folder.record().entrant.command_digest:
        raise bad_input(folder.path, "is conducted by a command", "Resume it with the same `m2000 run`")
    with opened(folder, None, host) as run:
        if not run:
            raise bad_input(folder.path, "is a finished run", "See its result with `m2000 score`")
        if run.awaits_entrant and (current := run.record.current):
            file = str(run.context.workspace / PACKET_FOLDER / ANSWER_NAME)
            if not force and (problems := read_answer(run.written_answer(), run.hand.shown, file).problems):
                last = Problem("", "", "nothing was submitted", "Mend the answer, or hand it in as it is with --force")
                raise InputError([*problems, last])
            seconds = round(max(time.time() - current.began, 0), 3)
            run.end_turn(Outcome(Turn(ending="submitted", seconds=seconds, sandboxed=False), {}))
        _to_next_turn(run, say)


def _to_next_turn(run: Run, say: Progress) -> None:
    _catch_up(run, say)
    if run.awaits_entrant and not run.record.current:
        run.begin()


def _catch_up(run: Run, say: Progress) -> None:
    if not run.awaits_entrant and not run.all_played:
        say(f"  {_outcome(run.settle(), run.folder)}")
    if run.all_played:
        run.close()


def _outcome(played: Played, folder: RunFolder) -> str:
    turn, verdicts = played.record.turn, played.after.latest.verdicts
    facts = [f"{played.name} took {turn.seconds:.1f} s", f"{verdicts.pass_count} of 28 checks pass"]
    facts += ["timed out"] * (turn.ending == "timed-out")
    facts += [f"exit status {turn.exit_status}, see {folder.path / played.step.folder}/stderr.log"] * bool(
        turn.exit_status
    )
    facts += ["the answer is unusable"] * bool(played.problems) + ["a claim is false"] * bool(played.false_claims)
    facts += [shorten(verdicts.error.splitlines()[0].rstrip(":"), 100)] if verdicts.error else []
    return "; ".join([*facts, *played.record.seal.incidents])


def _title(run: Run) -> str:
    wiped = " (context wiped)" if run.step.phase.wipes else ""
    return f"phase {run.step.number} of {len(run.scenario.phases)}: {run.step.phase.phase_id}{wiped}"


class Status(NamedTuple):
    record: CheckedRecord
    phases: int
    workspace: Path | None = None
    context: str | None = None
    wiped: bool = False


def status(folder: RunFolder) -> Status:
    """Where a run stands. It takes no lock, so it works while the run goes on."""
    record = folder.record()
    scenario = folder.load(SCENARIO, CheckedScenario)
    if not record.current:
        return Status(record, len(scenario.phases))
    room = Workroom(record.run_id)
    secrets = room.secrets(folder.path)
    steps = plan(scenario, Variant(secrets.variant))[: len(record.phases) + 1]
    context = room.context(secrets, sum(step.phase.wipes for step in steps))
    return Status(record, len(scenario.phases), context.workspace, context.id, steps[-1].phase.wipes)
