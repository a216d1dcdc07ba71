"""`m2000 demo`."""

import shlex
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli.conducting import illustrate
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.conductor.scripted import prefer_own_python
from m2000.documents.text import printable
from m2000.reports.pages.site import write_site
from m2000.reports.summary import run_summary
from m2000.results.folder import ResultsFolder
from m2000.tasks.checks.calibration.conducted import conduct_script
from m2000.tasks.checks.calibration.scripts import SCRIPTS
from m2000.tasks.checks.library import built_in
from m2000.tasks.table import load_run


def command(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new temporary folder.")] = None,
    sandbox: SandboxOption = True,
) -> None:
    """Take a good and a careless scripted entrant through a real run, offline, in about a minute.

    Example: m2000 demo --out demo
    """
    out, sandboxed = out or Path(tempfile.mkdtemp(prefix="m2000-demo-")), sandbox_if_present(sandbox)
    prefer_own_python()
    results = ResultsFolder(out)
    for name in ("oracle", "careless"):
        note(f"== {name}: {SCRIPTS[name].description} ==")
        folder = conduct_script(name, built_in("practice"), "demo", out / "runs", sandboxed, note)
        illustrate(folder, sandboxed)
        print(run_summary(load_run(folder), most=6), end="\n\n")
        results.add_run(folder, "A scripted run; not a contender result.", True, None)
    page = write_site(results.board(), [], out / "site")
    print(printable(f"Scripted runs are calibration. Replay one: m2000 verify {shlex.quote(str(folder.path))}"))
    print("See both runs, with their games, in this page:", printable(str(page.absolute())), sep="\n")
