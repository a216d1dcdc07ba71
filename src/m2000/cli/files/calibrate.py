"""`m2000 calibrate`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, cast

import typer

from m2000.cli.conducting import illustrate
from m2000.conductor.scripted import prefer_own_python, variant_texts
from m2000.conductor.task.parts import Calibration
from m2000.conductor.task.registry import bank_for, find_scenario, task_for
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import CHECK_FAILED, deliver, note, progress_line


def command(
    scenario: Annotated[
        str, typer.Argument(metavar="[SCENARIO]", help="A sprint, a season, or one that takes Python.")
    ] = "practice",
    variants: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many variants to average.")] = 20,
    bank: Annotated[Path | None, typer.Option(metavar="FILE", help="Calibrate a private item bank.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of the table, conduct whole runs into DIR.")
    ] = None,
    script: Annotated[list[str] | None, typer.Option(metavar="NAME", help="With --out: only these scripts.")] = None,
    sandbox: SandboxOption = True,
    json_out: Annotated[str | None, typer.Option(metavar="FILE", help="Write every result; - for stdout.")] = None,
) -> None:
    """Score scripted entrants, to show that only real work earns points. Exits with 1 if a target is missed.

    Example: m2000 calibrate sprint-blue --variants 20
    """
    chosen, sandboxed = find_scenario(scenario), sandbox_if_present(sandbox)
    if not (task := task_for(chosen.schema_version)).calibration:
        raise bad_input(scenario, "is of a task that has no scripted entrants", "Calibrate another scenario")
    calibration, items = cast(Calibration, import_module(task.calibration)), bank_for(task, bank)
    prefer_own_python()
    if out:
        for folder in calibration.runs(chosen, script or (), out, sandboxed, note):
            illustrate(folder, sandboxed)
            print(printable(str(folder.path)))
        return
    with progress_line() as progress:
        table = calibration.table(chosen, items, variant_texts(variants), sandboxed, progress)
    deliver(table.text, table.json, json_out)
    if not table.meets_targets:
        raise typer.Exit(CHECK_FAILED)
