"""Taking a run through its phases: all the way for a command, and one phase at a time for a person."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, count
from pathlib import Path
from time import sleep, time
from typing import NamedTuple, TypeVar

from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.spec import RunLimits, RunSpec
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.limits import StopRules
from m2000.conductor.opening import Assignment, open_record, refuse_another_run
from m2000.conductor.run import Run
from m2000.conductor.stored.folder import ANSWER_NAME, RESULT, SCENARIO, RunFolder
from m2000.conductor.stored.record import Turn
from m2000.conductor.task.parts import Task
from m2000.conductor.task.reading import read_run, task_as_begun
from m2000.conductor.workspace.chats import ChatWorkspace
from m2000.conductor.workspace.repository import GitWorkspace
from m2000.conductor.workspace.state import RunState
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.scores.usage import dollars, duration
from m2000.system.archives import archive_of
from m2000.system.locks import locked
from m2000.system.processes import stop_job
from m2000.system.trees import remove

P = TypeVar("P")
Progress = Callable[[str], None]


class Supervisor(NamedTuple):
    """Whoever follows a run. `allowance` takes the place of its limit on cost, where other runs share that limit."""

    say: Progress
    phase_ended: Progress
    allowance: Callable[[], float | None] | None = None
    waits: Callable[[float], None] = lambda until: None
    """It is told until when the run waits for its provider."""
    held_until: Callable[[], float] = lambda: 0
    """The time before which no try may begin, since other runs wait for the same provider."""


def play_phases(
    run: Run[P], entrant: Callable[[OpenTurn[P]], TurnOutcome], limits: RunLimits, supervisor: Supervisor | None = None
) -> None:
    """Take the run to its end, from wherever it stands."""
    follower = supervisor or Supervisor(lambda line: None, lambda line: None)
    rules = StopRules(limits.retries, follower.allowance or (lambda: limits.max_cost))
    while not run.record.finished:
        if run.awaits_entrant:
            _play_turn(run, entrant, follower, rules)
        _catch_up(run, supervisor.phase_ended if supervisor else None)
        if not run.record.finished:
            rules.check_cost_is_known(run.record, follower.say)


def _play_turn(
    run: Run[P], entrant: Callable[[OpenTurn[P]], TurnOutcome], supervisor: Supervisor, rules: StopRules
) -> None:
    say = supervisor.say
    for failures in count(1):
        _wait_for_the_others(supervisor)
        rules.check_cost(run.record)
        turn, wiped = run.begin(), " (after the handover)" if run.task.in_chats else " (context wiped)"
        say(f"phase {turn.number} of {len(run.steps)}: {run.step.phase_id}{wiped if run.step.wipes else ''}")
        if not (outcome := entrant(turn._replace(money_left=partial(rules.money_left, run.record)))).failure:
            return run.end_turn(outcome.turn)
        logs = run.fail_turn(outcome.failure, outcome.turn.seconds)
        pause = rules.pause_after(outcome, failures, logs, run.record)
        why = "the provider has named the end of its limit" if outcome.limit_ends else "the provider failed"
        say(f"  {why}; the phase starts again in {duration(pause)}")
        supervisor.waits(time() + pause)
        sleep(pause)
    return None


def _wait_for_the_others(supervisor: Supervisor) -> None:
    if supervisor.held_until() > time():
        supervisor.say("waiting, since the provider has failed or limited a run of this campaign")
    while (left := supervisor.held_until() - time()) > 0:
        sleep(min(left, 1))


@contextmanager
def opened(
    folder: RunFolder, task: Task, assignment: Assignment | None, spec: RunSpec
) -> Iterator[Run[Context] | None]:
    """The run in `folder`, held against other processes; None if it is over. Without an assignment it must exist."""
    if archive_of(folder.path):
        record = RunFolder.at(folder.path).finished_record()
        if assignment:
            refuse_another_run(folder, record, assignment, spec)
        yield None
        return
    if os.path.lexists(folder.path) and not folder.path.is_dir():
        raise bad_input(folder.path, "already exists and is not a run", "Choose a new folder")
    with locked(folder.path, wait=False):
        record = open_record(folder, assignment, spec) if assignment else folder.record()
        state = RunState(record.run_id)
        if record.finished:
            yield None
        else:
            with locked(state.path, wait=False):
                yield _resumed(folder, task, assignment, spec)
        if folder.record().finished:
            if not folder.file(RESULT).exists():
                folder.add_views({RESULT: read_run(folder, task).result.to_json().encode()})
            state.destroy()


def _resumed(folder: RunFolder, task: Task, assignment: Assignment | None, spec: RunSpec) -> Run[Context]:
    task = task_as_begun(task, folder, record := folder.record())
    secrets = (state := RunState(record.run_id)).secrets(folder.path)
    state.remember_passed(spec.entrant.passed)
    state.remember_folder(folder.path)
    if record.current:
        stop_job(record.current.job)
    for leftover in (*folder.drafts(), state.scratch):
        remove(leftover)
    if not record.first_commit:
        if assignment is None:
            raise bad_input(folder.path, "was interrupted while it was being opened", "Repeat `m2000 start`")
        folder.write(SCENARIO, assignment.scenario_text)
    new_workspace = ChatWorkspace if task.in_chats else GitWorkspace
    workspace = new_workspace(folder, state, spec.hiding(task.hidden), bool(record.first_commit))
    run = Run(task, folder, state.files, secrets, workspace)
    if not record.first_commit:
        run.make_first_commit(spec.set_up)
    return run


def conduct(
    folder: RunFolder,
    assignment: Assignment,
    spec: RunSpec,
    entrant: Callable[[OpenTurn[Context]], TurnOutcome],
    supervisor: Supervisor,
) -> None:
    with opened(folder, assignment.task, assignment, spec) as run:
        if run:
            run.give_up_lost_try()
            phase_ended = _remembering(run, supervisor.phase_ended)
            play_phases(run, entrant, spec.limits, supervisor._replace(phase_ended=phase_ended))


def start(folder: RunFolder, assignment: Assignment, spec: RunSpec, say: Progress) -> None:
    with opened(folder, assignment.task, assignment, spec) as run:
        if run:
            _to_next_turn(run, say)


def submit(folder: RunFolder, task: Task, spec: RunSpec, force: bool, say: Progress) -> None:
    """End the open phase. If an earlier submit was cut short, finish that one instead."""
    if not RunFolder.at(folder.path).record().entrant.by_hand:
        raise bad_input(folder.path, "is conducted by a command", "Resume it with the same `m2000 run`")
    with opened(folder, task, None, spec) as run:
        if not run:
            raise bad_input(folder.path, "is a finished run", "See its result with `m2000 score`")
        if run.awaits_entrant and (current := run.record.current) and not _begins_again(run):
            state = RunState(run.record.run_id)
            file = state.context(state.secrets(folder.path), run.wipes).packet / ANSWER_NAME
            if not force and (problems := list(chain(*run.answer_problems(str(file))))):
                last = Problem("", "", "nothing was submitted", "Mend the answer, or hand it in as it is with --force")
                raise InputError([*problems, last])
            seconds = round(max(time() - current.began, 0), 3)
            run.end_turn(Turn(ending="submitted", seconds=seconds, sandboxed=False))
        _to_next_turn(run, say)


def _begins_again(run: Run[Context]) -> bool:
    """Whether the open phase of a run by hand has lost its workspace."""
    return run.give_up_lost_try() or bool(run.record.current and run.record.current.has_failed)


def _to_next_turn(run: Run[Context], say: Progress) -> None:
    if _begins_again(run):
        say("The workspace was lost, so nothing was handed in. The phase begins again; use a new chat for it.")
        run.begin()
    _catch_up(run, _remembering(run, say))
    if run.awaits_entrant and not run.record.current:
        run.begin()


def _remembering(run: Run[Context], say: Progress) -> Progress:
    """The run's page shows the same lines as the terminal."""

    def remember_and_say(line: str) -> None:
        RunState(run.record.run_id).remember_outcome(line)
        say(line)

    return remember_and_say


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
    if turn.usage and turn.usage.tokens is not None:
        facts.append(f"{turn.usage.tokens:,} tokens")
    if turn.usage and turn.usage.cost_usd is not None:
        facts.append(dollars(turn.usage.cost_usd))
    if turn.ending == "timed-out":
        facts.append("timed out")
    if turn.overflowed:
        facts.append("the chat grew too long for the model")
    if turn.exit_status:
        facts.append(f"exit status {turn.exit_status}, see {place}/stderr.log")
    blocking, minor = run.task.grader.answer_problems(last.reply, ANSWER_NAME)
    if blocking or minor:
        facts.append("the answer is unusable" if blocking else "a part of the answer is unusable")
    if left_out := last.record.seal.left_out:
        facts.append(f"not committed: {', '.join(left_out[:3])}")
    return "; ".join([*facts, *last.record.seal.incidents])
