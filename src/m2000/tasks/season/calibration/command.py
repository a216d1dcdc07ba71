"""The season's part of `m2000 calibrate`."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from m2000.conductor.scripted import variant_texts
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import CalibrationTable
from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.tasks.season.calibration.conducted import conduct_season_script
from m2000.tasks.season.calibration.entrants import ENTRANTS
from m2000.tasks.season.calibration.table import calibrate_season, season_table
from m2000.tasks.season.scenario import SeasonScenario
from m2000.terminal.output import ShowProgress


def table(
    scenario: SeasonScenario, bank: None, variants: Sequence[str], sandboxed: bool, progress: ShowProgress
) -> CalibrationTable:
    report = calibrate_season(scenario, variants, progress)
    meets_targets = all(row["met"] for row in report["scripts"])
    return CalibrationTable(season_table(report), json.dumps(report, indent=2) + "\n", meets_targets)


def runs(
    scenario: SeasonScenario, scripts: Sequence[str], out: Path, sandboxed: bool, say: Callable[[str], None]
) -> Iterator[RunFolder]:
    if unknown := [name for name in scripts if name not in ENTRANTS]:
        raise bad_input("", f"{quoted(unknown[0])} is no script of a season", f"Use one of {', '.join(ENTRANTS)}")
    for name in scripts or ENTRANTS:
        yield conduct_season_script(name, scenario, variant_texts(1)[0], out, sandboxed, say)
