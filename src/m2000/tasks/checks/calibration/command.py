"""The 28-check task's part of `m2000 calibrate`."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from m2000.conductor.scripted import variant_texts
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import CalibrationTable
from m2000.documents.problems import bad_input
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.calibration.conducted import conduct_script
from m2000.tasks.checks.calibration.report import calibration_table
from m2000.tasks.checks.calibration.scripts import SCRIPTS, find_script
from m2000.tasks.checks.calibration.table import Calibrator, OnceEachJudge
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.terminal.output import ShowProgress


def table(
    scenario: CheckedScenario, bank: Bank, variants: Sequence[str], sandboxed: bool, progress: ShowProgress
) -> CalibrationTable:
    _require_python(scenario)
    lines = list(Calibrator(scenario, bank, OnceEachJudge(progress), sandboxed).lines(variants))
    results = {line.name: [result.model_dump(mode="json") for result in line.results] for line in lines}
    meets_targets = not any(line.misses_target for line in lines)
    return CalibrationTable(calibration_table(lines), json.dumps(results) + "\n", meets_targets)


def runs(
    scenario: CheckedScenario, scripts: Sequence[str], out: Path, sandboxed: bool, say: Callable[[str], None]
) -> Iterator[RunFolder]:
    _require_python(scenario)
    for name in scripts:
        find_script(name)
    for name in scripts or SCRIPTS:
        yield conduct_script(name, scenario, variant_texts(1)[0], out, sandboxed, say)


def _require_python(scenario: CheckedScenario) -> None:
    rules = scenario.task
    if rules.build == "cargo" or (rules.languages and "python" not in rules.languages):
        remedy = "Calibrate `practice`"
        raise bad_input(scenario.scenario_id, "does not take the practice game, which is Python", remedy)
