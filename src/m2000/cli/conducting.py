"""What `run`, `start`, `submit` and `status` share."""

import json
import shlex
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli.entrant_options import tell_private
from m2000.conductor.captures import capture_run
from m2000.conductor.entrant.secrets import secrets_of
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.opening import Assignment
from m2000.conductor.status import run_status
from m2000.conductor.stored.folder import PAGE, RESULT, RunFolder
from m2000.conductor.task.registry import (
    bank_for,
    find_scenario,
    is_built_in,
    load_run,
    task_for,
    task_of,
)
from m2000.conductor.workspace.private_files import private_names
from m2000.conductor.workspace.state import run_of
from m2000.documents.base import ProcessType
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.reports.pages.run import write_run_page
from m2000.reports.status import status_lines
from m2000.reports.summary import run_summary
from m2000.system.archives import archive_of
from m2000.system.files import is_inside
from m2000.system.locks import locked
from m2000.terminal.output import STDOUT, deliver, note, protect_run
from m2000.visual.plan import SEEDS, CapturePlan

_SCENARIO_HELP = "A file, or a built-in name, such as sprint-blue. `m2000 scenario --help` lists them."
ScenarioArgument = Annotated[str, typer.Argument(metavar="SCENARIO", help=_SCENARIO_HELP)]
RunArgument = Annotated[Path, typer.Argument(metavar="[RUN]", help="The run folder. Not needed inside its workspace.")]
Label = Annotated[str, typer.Option(metavar="TEXT", help="The entrant's name in results.")]
Out = Annotated[Path, typer.Option(metavar="RUN", help="A new run folder, or an unfinished one to resume.")]
VariantOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Derives the hidden variant. Default: random.")]
BankOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A private item bank.")]
Process = Annotated[ProcessType, typer.Option(help="What kind of entrant this is.")]
StartFrom = Annotated[
    Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Files for the first commit.")
]
JsonOut = Annotated[str | None, typer.Option(metavar="FILE", help="Also write JSON here; - for stdout.")]
Force = Annotated[bool, typer.Option("--force", help="Hand in a missing or malformed answer as it is.")]


def require_short_text(option: str, text: str | None) -> None:
    if text is not None and not (text.strip() and len(text) <= 200 and text == text.encode(errors="replace").decode()):
        raise bad_input("", "is blank, too long or not UTF-8", "Give 1 to 200 characters", option)


def chosen_assignment(scenario: str, variant: str | None, bank: Path | None) -> Assignment:
    require_short_text("--variant", variant)
    task = task_for((chosen := find_scenario(scenario)).schema_version)
    items = bank_for(task, bank)
    return Assignment(task, chosen, items, variant, is_built_in(scenario), items == bank_for(task, None))


def guarded(spec: RunSpec, out: Path, scenario: str, bank: Path | None) -> RunSpec:
    """The specification, with the files that hold a key hidden and the private starting files marked."""
    require_short_text("--label", spec.entrant.label)
    keys = [path.resolve() for path in (out, bank, None if is_built_in(scenario) else Path(scenario)) if path]
    for key, folder in product(keys, spec.set_up.folders):
        if is_inside(key, folder):
            raise bad_input(key, f"lies in {folder}, which the entrant gets", "Keep it elsewhere")
    secrets = secrets_of(spec)
    if files := spec.set_up.starting_files:
        tell_private(files, names := private_names(files, secrets))
        spec = replace(spec, set_up=replace(spec.set_up, private_files=names))
    return spec.hiding(keys)


def illustrate(folder: RunFolder, sandboxed: bool, capture: bool = True) -> None:
    """Give a finished run its pictures and its page. A packed one stays as it is."""
    if archive_of(folder.path):
        return
    with locked(folder.path):
        if capture:
            capture_run(folder, task_of(folder), CapturePlan(fixed_seeds=[SEEDS[0]]), sandboxed)
        write_run_page(folder)


def show_result(folder: RunFolder, json_out: str | None = None) -> None:
    protect_run(folder.path, json_out, but=RESULT)
    run = load_run(RunFolder.at(folder.path))
    deliver(run_summary(run), run.result.to_json(), json_out)
    if not archive_of(folder.path) and folder.digest_of(PAGE):
        note(f"Page: {folder.path / PAGE}")


def show_status(run: Path, json_out: str | None) -> None:
    protect_run(run := run_of(run), json_out)
    state = run_status(folder := RunFolder.at(run), task_of(folder))
    record, current = state.record, state.record.current
    facts = {
        "finished": record.finished,
        "phasesDone": len(record.phases),
        "phases": state.phases,
        "phaseId": current.phase_id if current else None,
        "workspace": str(state.workspace) if state.workspace else None,
        "message": str(state.message) if state.message else None,
        "workspaceLost": state.lost,
        "context": state.context,
        "seconds": state.pulse.seconds if state.pulse else None,
        "latest": state.pulse.latest if state.pulse else None,
        "costUsd": record.cost_usd,
    }
    lines = status_lines(state, shlex.quote(str(run.resolve())))
    deliver("\n".join(map(printable, lines)), json.dumps(facts, indent=2) + "\n", json_out)
    if record.finished and json_out != STDOUT:
        show_result(RunFolder(run))
