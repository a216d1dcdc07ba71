"""Where a run stands. It takes no lock, so it works while the run goes on."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.entrant.pulse import Pulse, read_pulse
from m2000.conductor.stored.folder import BANK, SCENARIO, RunFolder
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.parts import Task
from m2000.conductor.task.reading import task_as_begun
from m2000.conductor.workspace.state import RunState
from m2000.games.variant import Variant


class Status(NamedTuple):
    record: CheckedRecord
    phases: int
    workspace: Path | None = None
    context: str | None = None
    wiped: bool = False
    pulse: Pulse | None = None
    lost: bool = False
    """Whether the open phase has lost its workspace, and will begin again."""
    message: Path | None = None
    """The file that holds the message of a chat which is played by hand."""
    outcomes: Sequence[str] = ()


def run_status(folder: RunFolder, task: Task) -> Status:
    if (record := folder.record()).finished:
        return Status(record, len(record.phases))
    secrets = (state := RunState(record.run_id)).secrets(folder.path)
    bank = state.files.load(BANK, task.bank) if task.bank else None
    steps = (
        task_as_begun(task, folder, record)
        .author(folder.load(SCENARIO, task.scenario), bank, Variant(secrets.variant))
        .steps()
    )
    if not record.current:
        return Status(record, len(steps), outcomes=state.outcomes)
    begun = steps[: len(record.phases) + 1]
    context = state.context(secrets, sum(step.wipes for step in begun))
    is_gone = not record.current.seal and not (state.has_work_folder and context.folder.exists())
    if is_gone or (record.entrant.by_hand and record.current.has_failed):
        return Status(record, len(steps), lost=True, outcomes=state.outcomes)
    return Status(
        record,
        len(steps),
        context.workspace,
        context.chat_id(len(begun)) if task.in_chats else context.id,
        begun[-1].wipes,
        None if record.current.turn else read_pulse(context),
        message=context.message if task.in_chats and record.entrant.by_hand else None,
        outcomes=state.outcomes,
    )
