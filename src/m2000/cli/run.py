"""`m2000 run`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli import conducting
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.conductor.command import anchored, paths_in, require_program
from m2000.conductor.conduct import conduct
from m2000.conductor.entrant import CommandEntrant, passed_values
from m2000.conductor.folder import RunFolder
from m2000.conductor.setup import Host
from m2000.documents.problems import bad_input


def command(
    scenario: conducting.ScenarioArgument,
    entrant: Annotated[str, typer.Option(metavar="CMD", help="Run by the shell in the workspace, once a phase.")],
    label: conducting.Label,
    out: conducting.Out,
    variant: conducting.VariantOption = None,
    phase_timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0.01, max=604_800, help="Default: the scenario's.")
    ] = None,
    pass_env: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A secret to pass to the entrant.")] = None,
    home_from: Annotated[
        Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Files for each new HOME.")
    ] = None,
    start_from: conducting.StartFrom = None,
    bank: conducting.BankOption = None,
    hide: Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Also hide this from the entrant.")] = None,
    process_type: conducting.Process = "other",
    capture: Annotated[bool, typer.Option(help="Capture the last commit for the run's page.")] = True,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Conduct a run for any command. The same command line resumes it.

    Example: m2000 run smoke --entrant ./my-agent.sh --label "my agent" --out runs/first
    """
    if not entrant.strip():
        raise bad_input("", "is blank", "Give the command that does a phase", "--entrant")
    require_program(entrant := anchored(entrant, start_from), start_from, "--entrant")
    setup = conducting.make_setup(scenario, label, process_type, variant, bank, start_from, entrant, phase_timeout)
    for word in entrant.split():
        if not word.startswith(("/", "./")) and os.path.isfile(word):
            note(f"warning: the entrant runs in its own workspace. For this folder's {word}, write ./{word}")
    hidden = [
        *conducting.secret_files(out, scenario, bank, start_from, home_from),
        *(path.resolve() for path in hide or ()),
    ]
    host = Host(sandbox_if_present(sandbox), home_from, passed_values(pass_env or []), hidden, paths_in(entrant))
    conduct(folder := RunFolder(out), setup, host, CommandEntrant(entrant, host, setup.task), note)
    conducting.illustrate(folder, host.sandboxed, capture)
    conducting.show_result(folder, json_out)
