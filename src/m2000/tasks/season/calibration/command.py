"""The season's part of `m2000 calibrate`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from m2000.conductor.scripted import calibration_table, require_scripts, variant_texts
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import CalibrationTable
from m2000.tasks.season.calibration.conducted import conduct_season_script
from m2000.tasks.season.calibration.entrants import ENTRANTS
from m2000.tasks.season.calibration.table import calibrate_season
from m2000.tasks.season.scenario import SeasonScenario
from m2000.terminal.output import ShowProgress


def table(
    scenario: SeasonScenario, bank: None, variants: Sequence[str], sandboxed: bool, progress: ShowProgress
) -> CalibrationTable:
    return calibration_table(calibrate_season(scenario, variants, progress))


def runs(
    scenario: SeasonScenario, scripts: Sequence[str], out: Path, sandboxed: bool, say: Callable[[str], None]
) -> Iterator[RunFolder]:
    require_scripts(scripts, ENTRANTS, "a season")
    for name in scripts or ENTRANTS:
        yield conduct_season_script(name, scenario, variant_texts(1)[0], out, sandboxed, say)
