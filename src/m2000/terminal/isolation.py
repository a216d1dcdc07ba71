"""The sandbox option that the commands share."""

from typing import Annotated

import typer

from m2000.documents.problems import bad_input
from m2000.system.sandbox.bubblewrap import why_missing
from m2000.terminal.output import note

SandboxOption = Annotated[bool, typer.Option("--sandbox/--no-sandbox", help="Confine other people's code.")]


def sandbox_if_present(wanted: bool) -> bool:
    """Warn and go on without a sandbox.

    This is for games that ran unconfined anyway: the operator's, or those by hand.
    """
    if wanted and (reason := why_missing()):
        note(f"warning: going on without a sandbox: {reason}.")
        return False
    return wanted


def sandbox_or_refuse(wanted: bool) -> bool:
    if wanted and (reason := why_missing()):
        remedy = "Or pass --no-sandbox, if you trust the game with this machine"
        raise bad_input("", f"the game would run unconfined, because {reason}", remedy)
    return wanted
