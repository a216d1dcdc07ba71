"""Taking a run through its phases: all the way for a command, and one phase at a time for a person."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from m2000.conductor.context import Context
from m2000.conductor.folder import ANSWER_NAME, RESULT, SCENARIO, RunFolder
from m2000.conductor.limits import StopRules
from m2000.conductor.record import Turn
from m2000.conductor.run import OpenTurn, Run, TurnOutcome
from m2000.conductor.setup import Host, Setup, open_record, refuse_another_run
from m2000.conductor.state import RunState
from m2000.conductor.stored import read_run, require_known_versions
from m2000.conductor.task import Task
from m2000.conductor.workspace import GitWorkspace
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.usage import dollars, duration
from m2000.system.archives import archive_of
from m2000.system.locks import locked
from m2000.system.processes import stop_job
from m2000.system.trees import remove

P = TypeVar("P")
Progress = Callable[[str], None]


def play_phases(
    run: Run[P],
    entrant: Callable[[OpenTurn[P]], TurnOutcome],
    say: Progress | None = None,
    limits: StopRules | None = None,
) -> None:
    """Take the run to its end, from wherever it stands."""
    limits, tell = limits or StopRules(), say or (lambda line: None)
    while not run.record.finished:
        if run.awaits_entrant:
            _play_turn(run, entrant, tell, limits)
        _catch_up(run, say)
        if not run.record.finished:
            limits.check_cost_is_known(run.record, tell)


def _play_turn(run: Run[P], entrant: Callable[[OpenTurn[P]], TurnOutcome], say: Progress, limits: StopRules) -> None:
    for failures in count(1):
        limits.check_cost(run.record)
        turn = run.begin()
        say(f"phase {turn.number} of {len(run.steps)}: {run.step.phase_id}{' (context wiped)' * run.step.wipes}")
        if not (outcome := entrant(turn)).failure:
            return run.end_turn(outcome.turn)
        pause = limits.pause_after(outcome, failures, run.fail_turn(outcome.failure, outcome.turn.seconds))
        say(f"  the provider failed; the phase starts again in {duration(pause)}")
        time.sleep(pause)
    return None


@contextmanager
def opened(folder: RunFolder, task: Task, setup: Setup | None, host: Host) -> Iterator[Run[Context] | None]:
    """The run in `folder`, held against other processes; None if it is over. Without a `setup` it must exist."""
    if archive_of(folder.path):
        record = RunFolder.at(folder.path).finished_record()
        if setup:
            refuse_another_run(folder, record, setup)
        yield None
        return
    if os.path.lexists(folder.path) and not folder.path.is_dir():
        raise bad_input(folder.path, "already exists and is not a run", "Choose a new folder")
    with locked(folder.path, wait=False):
        record = open_record(folder, setup) if setup else folder.record()
        state = RunState(record.run_id)
        if record.finished:
            yield None
        else:
            with locked(state.path, wait=False):
                yield _resumed(folder, task, setup, host)
        if folder.record().finished:
            if not folder.file(RESULT).exists():
                folder.add_views({RESULT: read_run(folder, task).result.to_json().encode()})
            state.destroy()


def _resumed(folder: RunFolder, task: Task, setup: Setup | None, host: Host) -> Run[Context]:
    require_known_versions(folder, record := folder.record(), task)
    secrets = (state := RunState(record.run_id)).secrets(folder.path)
    state.remember_passed(host.passed)
    state.remember_folder(folder.path)
    if record.current:
        stop_job(record.current.job)
    for leftover in (*folder.drafts(), state.scratch):
        remove(leftover)
    if not record.first_commit:
        if setup is None:
            raise bad_input(folder.path, "was interrupted while it was being opened", "Repeat `m2000 start`")
        folder.write(SCENARIO, setup.scenario_text)
    run = Run(
        task,
        folder,
        state.files,
        secrets,
        GitWorkspace(folder, state, replace(host, hidden=[*host.hidden, *task.hidden]), bool(record.first_commit)),
    )
    if setup and not record.first_commit:
        run.make_first_commit(setup.starting_files, setup.private_files)
    return run


def conduct(
    folder: RunFolder,
    setup: Setup,
    host: Host,
    entrant: Callable[[OpenTurn[Context]], TurnOutcome],
    say: Progress,
    limits: StopRules | None = None,
) -> None:
    with opened(folder, setup.task, setup, host) as run:
        if run:
            run.give_up_lost_try()
            play_phases(run, entrant, say, limits)


def start(folder: RunFolder, setup: Setup, host: Host, say: Progress) -> None:
    with opened(folder, setup.task, setup, host) as run:
        if run:
            _to_next_turn(run, say)


def submit(folder: RunFolder, task: Task, host: Host, force: bool, say: Progress) -> None:
    """End the open phase. If an earlier submit was cut short, finish that one instead."""
    if not RunFolder.at(folder.path).record().entrant.by_hand:
        raise bad_input(folder.path, "is conducted by a command", "Resume it with the same `m2000 run`")
    with opened(folder, task, None, host) as run:
        if not run:
            raise bad_input(folder.path, "is a finished run", "See its result with `m2000 score`")
        if run.awaits_entrant and (current := run.record.current) and not _begins_again(run):
            state = RunState(run.record.run_id)
            file = state.context(state.secrets(folder.path), run.wipes).packet / ANSWER_NAME
            if not force and (problems := list(chain(*run.answer_problems(str(file))))):
                last = Problem("", "", "nothing was submitted", "Mend the answer, or hand it in as it is with --force")
                raise InputError([*problems, last])
            seconds = round(max(time.time() - current.began, 0), 3)
            run.end_turn(Turn(ending="submitted", seconds=seconds, sandboxed=False))
        _to_next_turn(run, say)


def _begins_again(run: Run[Context]) -> bool:
    """Whether the open phase of a run by hand has lost its workspace."""
    return run.give_up_lost_try() or bool(run.record.current and run.record.current.has_failed)


def _to_next_turn(run: Run[Context], say: Progress) -> None:
    if _begins_again(run):
        say("The workspace was lost, so nothing was handed in. The phase begins again; use a new chat for it.")
        run.begin()
    _catch_up(run, say)
    if run.awaits_entrant and not run.record.current:
        run.begin()


def _catch_up(run: Run[P], say: Progress | None) -> None:
    if not run.awaits_entrant and not run.all_played:
        place = run.folder.path / run.place
        run.judge()
        if say:
            say(f"  {_outcome(run, place)}")
    if run.all_played:
        run.close()


def _outcome(run: Run[P], place: Path) -> str:
    last = run.past[-1]
    turn = last.record.turn
    facts = [f"{last.record.phase_id} took {turn.seconds:.1f} s", *run.task.presenter.progress(run.scenario, run.past)]
    facts += [f"{turn.usage.tokens:,} tokens"] if turn.usage and turn.usage.tokens is not None else []
    facts += [dollars(turn.usage.cost_usd)] if turn.usage and turn.usage.cost_usd is not None else []
    facts += ["timed out"] * (turn.ending == "timed-out")
    facts += [f"exit status {turn.exit_status}, see {place}/stderr.log"] * bool(turn.exit_status)
    blocking, minor = run.task.grader.answer_problems(last.reply, ANSWER_NAME)
    facts += ["the answer is unusable"] if blocking else ["a part of the answer is unusable"] * bool(minor)
    facts += [f"not committed: {', '.join(left_out[:3])}"] if (left_out := last.record.seal.left_out) else []
    return "; ".join([*facts, *last.record.seal.incidents])
