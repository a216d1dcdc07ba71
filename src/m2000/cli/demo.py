"""`m2000 demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from m2000.calibration.conducted import conduct_script, prefer_own_python
from m2000.calibration.scripts import SCRIPTS
from m2000.cli.conducting import show_result
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.contracts.text import printable
from m2000.scenarios.library import built_in


def command(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new temporary folder.")] = None,
    sandbox: SandboxOption = True,
) -> None:
    """Take a good and a careless scripted entrant through a real run, offline, in about a minute.

    Example: m2000 demo --out demo
    """
    out, sandboxed = out or Path(tempfile.mkdtemp(prefix="m2000-demo-")), sandbox_if_present(sandbox)
    prefer_own_python()
    for name in ("oracle", "careless"):
        note(f"== {name}: {SCRIPTS[name].description} ==")
        show_result(conduct_script(name, built_in("practice"), "demo", out / "runs", sandboxed, note))
        print()
    print(printable(f"Scripted runs are calibration, not contender results. The run folders are in {out / 'runs'}"))
