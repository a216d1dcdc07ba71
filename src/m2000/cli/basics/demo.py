"""`m2000 demo`."""

import shlex
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from m2000.cli.conducting import illustrate
from m2000.conductor.scripted import prefer_own_python
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import find_scenario, load_run
from m2000.documents.text import printable
from m2000.reports.pages.site import write_site
from m2000.reports.summary import run_summary
from m2000.results.folder import ResultsFolder
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import note

if TYPE_CHECKING:
    from m2000.tasks.sprint.scenario import SprintScenario


def command(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new temporary folder.")] = None,
    sandbox: SandboxOption = True,
) -> None:
    """Take two scripts, which differ only in what they keep, through a sprint. It needs no network.

    Example: m2000 demo --out demo
    """
    from m2000.tasks.sprint.calibration.playing import conduct_sprint_script
    from m2000.tasks.sprint.calibration.scripts import SCRIPTS

    out, sandboxed = out or Path(tempfile.mkdtemp(prefix="m2000-demo-")), sandbox_if_present(sandbox)
    prefer_own_python()
    results, sprint = ResultsFolder(out), cast("SprintScenario", find_scenario("sprint-green"))
    for name in ("remembers", "forgetful"):
        note(f"== {name}: {SCRIPTS[name].description} ==")
        folder = conduct_sprint_script(name, sprint, "demo", out / "runs", sandboxed, note)
        illustrate(folder, sandboxed)
        print(run_summary(load_run(RunFolder.at(folder.path)), most=1), end="\n\n")
        results.add_run(folder.path, "A scripted run; not a contender result.", True, None)
    page = write_site(results, results.board(), out / "site")
    print(printable(f"Scripted runs are calibration. Replay one: m2000 verify {shlex.quote(str(folder.path))}"))
    print("See both curves, and both games, in this page:", printable(str(page.absolute())), sep="\n")
