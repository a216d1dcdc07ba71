"""`m2000 status`."""

import json
import shlex
from pathlib import Path

from m2000.cli import conducting
from m2000.cli.output import STDOUT, deliver, protect_run
from m2000.conductor.folder import RunFolder
from m2000.conductor.state import run_of
from m2000.conductor.status import Status, run_status
from m2000.documents.text import printable
from m2000.documents.usage import dollars
from m2000.tasks.table import task_of


def command(run: conducting.RunArgument = Path(), json_out: conducting.JsonOut = None) -> None:
    """Say where a run stands, and what to do next.

    Example: m2000 status runs/my-run
    """
    protect_run(run := run_of(run), json_out)
    state = run_status(folder := RunFolder.at(run), task_of(folder))
    record, current = state.record, state.record.current
    facts = {
        "finished": record.finished,
        "phasesDone": len(record.phases),
        "phases": state.phases,
        "phaseId": current.phase_id if current else None,
        "workspace": str(state.workspace) if state.workspace else None,
        "workspaceLost": state.lost,
        "context": state.context,
        "seconds": state.pulse.seconds if state.pulse else None,
        "latest": state.pulse.latest if state.pulse else None,
        "costUsd": record.cost_usd,
    }
    lines = _lines(state, shlex.quote(str(run.resolve())))
    deliver("\n".join(map(printable, lines)), json.dumps(facts, indent=2) + "\n", json_out)
    if record.finished and json_out != STDOUT:
        conducting.show_result(RunFolder(run))


def _lines(state: Status, run: str) -> list[str]:
    record, current = state.record, state.record.current
    if record.finished:
        return [f"Finished: {state.phases} phases. The workspace is gone; the game is in {run}/game.bundle", ""]
    by_hand = record.entrant.by_hand
    if current and state.pulse and state.pulse.is_recent and not current.has_failed:
        spent = [f"Cost of the earlier tries and phases: {dollars(record.cost_usd)}"] * (record.cost_usd is not None)
        return [f"Phase {len(record.phases) + 1} of {state.phases}: {current.phase_id}, {state.pulse}", *spent]
    remedy = f"`m2000 submit {run}`" if by_hand else "the same `m2000 run`"
    if state.lost:
        phase = f"phase {len(record.phases) + 1} of {state.phases}"
        return [f"The workspace of {phase} was lost. Nothing is forfeited: {remedy} begins it again."]
    if not by_hand or not current or current.turn:
        return [
            f"{len(record.phases)} of {state.phases} phases are done. If no m2000 is at work on it, {remedy} goes on."
        ]
    wiped = [
        "Context wiped: the old workspace is gone. Change to the new one, start a new chat, and bring nothing along."
    ]
    return [
        f"Phase {len(record.phases) + 1} of {state.phases}: {current.phase_id}",
        *wiped * state.wiped,
        f"Workspace: {state.workspace}",
        f"Read {state.workspace}/.m2000/prompt.md and do what it asks. Then: m2000 submit {run}",
    ]
