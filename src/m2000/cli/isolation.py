"""The sandbox option that the commands share."""

from collections.abc import Iterable
from typing import Annotated

import typer

from m2000.cli.output import note
from m2000.conductor.command import is_own_script
from m2000.documents.problems import bad_input
from m2000.system.sandbox import why_missing

SandboxOption = Annotated[bool, typer.Option("--sandbox/--no-sandbox", help="Confine other people's code.")]


def sandbox_if_present(wanted: bool) -> bool:
    """For a game that the operator has been running unconfined anyway: their own, or one that is played by hand."""
    if wanted and (reason := why_missing()):
        note(f"warning: going on without a sandbox: {reason}.")
        return False
    return wanted


def sandbox_or_refuse(wanted: bool) -> bool:
    if wanted and (reason := why_missing()):
        remedy = "Or pass --no-sandbox, if you trust the game with this machine"
        raise bad_input("", f"the game would run unconfined, because {reason}", remedy)
    return wanted


def sandbox_for_entrants(wanted: bool, commands: Iterable[str]) -> bool:
    """Only m2000's own scripts go on without one, unless the operator says so."""
    if wanted and (reason := why_missing()) and not all(map(is_own_script, commands)):
        remedy = "Or pass --no-sandbox, if you trust the entrant's model with this machine and all your files"
        raise bad_input("", f"the entrant would run unconfined, because {reason}", remedy)
    return sandbox_if_present(wanted)
