"""`m2000 practice`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.documents.problems import bad_input
from m2000.documents.text import printable, quoted
from m2000.system.files import require_unused
from m2000.tasks.checks.calibration.practice import write_practice_game
from m2000.tasks.checks.calibration.practice_game import FAULTS


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    fault: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"Switch on a fault: {', '.join(FAULTS)}.")
    ] = None,
) -> None:
    """Write the practice game, which passes 27 checks unless you give it faults.

    Example: m2000 practice my-game --fault overshoot
    """
    for name in fault or ():
        if name not in FAULTS:
            raise bad_input("", f"{quoted(name)} is no fault", f"Use one of {', '.join(FAULTS)}", "--fault")
    require_unused(folder)
    write_practice_game(folder, fault or ())
    print(printable(f"Wrote the practice game to {folder}."))
