"""`m2000 calibrate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli.conducting import illustrate
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import CHECK_FAILED, deliver, note, progress_line
from m2000.conductor.scripted import prefer_own_python, variant_texts
from m2000.documents.problems import bad_input
from m2000.documents.text import printable, quoted
from m2000.tasks.checks.calibration.conducted import conduct_script
from m2000.tasks.checks.calibration.report import calibration_table
from m2000.tasks.checks.calibration.scripts import SCRIPTS, find_script
from m2000.tasks.checks.calibration.table import Calibrator, OnceEachJudge
from m2000.tasks.checks.library import find_bank
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.season.scenario import SeasonScenario
from m2000.tasks.table import bank_for, find_scenario, task_for


def command(
    scenario: Annotated[
        str, typer.Argument(metavar="[SCENARIO]", help="A season, or one that takes Python.")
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

    Example: m2000 calibrate season-black --variants 20
    """
    chosen, sandboxed = find_scenario(scenario), sandbox_if_present(sandbox)
    if isinstance(chosen, SeasonScenario):
        bank_for(task_for(chosen.schema_version), bank)
        if out:
            _season_runs(chosen, script, out, sandboxed)
        else:
            _season(chosen, variants, json_out)
        return
    if (
        not isinstance(chosen, CheckedScenario)
        or chosen.task.build == "cargo"
        or (chosen.task.languages and "python" not in chosen.task.languages)
    ):
        raise bad_input(scenario, "does not take the practice game, which is Python", "Calibrate `practice`")
    for name in script or ():
        find_script(name)
    prefer_own_python()
    if out:
        for name in script or SCRIPTS:
            folder = conduct_script(name, chosen, variant_texts(1)[0], out, sandboxed, note)
            illustrate(folder, sandboxed)
            print(printable(str(folder.path)))
        return
    with progress_line() as progress:
        calibrator = Calibrator(chosen, find_bank(bank), OnceEachJudge(progress), sandboxed)
        lines = list(calibrator.lines(variant_texts(variants)))
    results = {line.name: [result.model_dump(mode="json") for result in line.results] for line in lines if json_out}
    deliver(calibration_table(lines), json.dumps(results) + "\n", json_out)
    if any(line.misses_target for line in lines):
        raise typer.Exit(CHECK_FAILED)


def _season(scenario: SeasonScenario, variants: int, json_out: str | None) -> None:
    from m2000.tasks.season.calibration.table import calibrate_season, season_table

    with progress_line() as progress:
        report = calibrate_season(scenario, variant_texts(variants), progress)
    deliver(season_table(report), json.dumps(report, indent=2) + "\n", json_out)
    if not all(row["met"] for row in report["scripts"]):
        raise typer.Exit(CHECK_FAILED)


def _season_runs(scenario: SeasonScenario, names: list[str] | None, out: Path, sandboxed: bool) -> None:
    from m2000.tasks.season.calibration.conducted import conduct_season_script
    from m2000.tasks.season.calibration.entrants import ENTRANTS

    if unknown := [name for name in names or () if name not in ENTRANTS]:
        raise bad_input("", f"{quoted(unknown[0])} is no script of a season", f"Use one of {', '.join(ENTRANTS)}")
    prefer_own_python()
    for name in names or ENTRANTS:
        illustrate(
            folder := conduct_season_script(name, scenario, variant_texts(1)[0], out, sandboxed, note), sandboxed
        )
        print(printable(str(folder.path)))
