"""`m2000 submit`."""

from pathlib import Path

from m2000.cli import conducting
from m2000.conductor.conduct import submit
from m2000.conductor.entrant.spec import Isolation, RunSpec
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import task_of
from m2000.conductor.workspace.state import run_of
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import note


def command(
    run: conducting.RunArgument = Path(),
    force: conducting.Force = False,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Hand in the open phase of a run by hand, and open the next.

    Example: m2000 submit runs/my-run
    """
    run = run_of(run).resolve()  # a wipe deletes the workspace, which may be the current folder
    task, folder, sandboxed = task_of(RunFolder.at(run)), RunFolder(run), sandbox_if_present(sandbox)
    submit(folder, task, RunSpec(isolation=Isolation(sandboxed, hidden=[run])), force, note)
    if folder.record().finished:
        conducting.illustrate(folder, sandboxed)
    conducting.show_status(run, json_out)
