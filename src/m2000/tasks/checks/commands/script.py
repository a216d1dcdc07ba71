"""`m2000 script`."""

from typing import Annotated

import typer

from m2000.tasks.checks.calibration.entrant import do_phase
from m2000.tasks.checks.calibration.scripts import SCRIPTS


def command(name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(SCRIPTS)}.")]) -> None:
    """Do one phase as a scripted entrant. Its runs are calibration.

    Example: m2000 run smoke --entrant "m2000 script oracle" --label oracle --out runs/oracle
    """
    do_phase(name)
