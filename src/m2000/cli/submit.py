"""`m2000 submit`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.cli import conducting, status
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.conductor.conduct import submit
from m2000.conductor.folder import RunFolder
from m2000.conductor.setup import Host
from m2000.conductor.state import run_of
from m2000.tasks.table import task_of


def command(
    run: conducting.RunArgument = Path(),
    force: Annotated[bool, typer.Option("--force", help="Hand in a missing or malformed answer as it is.")] = False,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Hand in the open phase of a run by hand, and open the next.

    Example: m2000 submit runs/my-run
    """
    run = run_of(run).resolve()  # a wipe deletes the workspace, which may be the current folder
    task, folder = task_of(RunFolder.at(run)), RunFolder(run)
    submit(folder, task, host := Host(sandbox_if_present(sandbox), hidden=[run]), force, note)
    if folder.record().finished:
        conducting.illustrate(folder, host.sandboxed)
    status.command(run, json_out)
