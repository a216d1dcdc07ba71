"""`m2000 demo`."""

import shlex
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from m2000.calibration.conducted import conduct_script, prefer_own_python
from m2000.calibration.scripts import SCRIPTS
from m2000.cli.conducting import illustrate
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.contracts.text import printable
from m2000.reports.pages.site import write_site
from m2000.reports.summary import run_summary
from m2000.results.conducted import score_run
from m2000.results.spine import ResultsFolder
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
    results = ResultsFolder(out)
    for name in ("oracle", "careless"):
        note(f"== {name}: {SCRIPTS[name].description} ==")
        folder = conduct_script(name, built_in("practice"), "demo", out / "runs", sandboxed, note)
        illustrate(folder, sandboxed)
        print(run_summary(score_run(folder.path), most=6), end="\n\n")
        results.add_run(folder, "A scripted run; not a contender result.", True, None)
    page = write_site(results.board(), [], out / "site")
    print(printable(f"Scripted runs are calibration. Replay one: m2000 verify {shlex.quote(str(folder.path))}"))
    print("See both runs, with their games, in this page:", printable(str(page.absolute())), sep="\n")
