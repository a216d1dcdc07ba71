"""The sprint's part of `m2000 calibrate`, with its targets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from m2000.conductor.scripted import calibration_table, require_scripts, result_figures, variant_texts
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import CalibrationTable
from m2000.system.pool import ordered_map
from m2000.tasks.sprint.calibration.playing import conduct_sprint_script, scripted_result
from m2000.tasks.sprint.calibration.scripts import SCRIPTS
from m2000.tasks.sprint.scenario import SprintScenario
from m2000.terminal.output import ShowProgress


def table(
    scenario: SprintScenario, bank: None, variants: Sequence[str], sandboxed: bool, progress: ShowProgress
) -> CalibrationTable:
    found = []
    for figures in ordered_map(partial(_one_variant, scenario), variants):
        found.append(figures)
        progress("variants", f"{len(found)}/{len(variants)}")
    means = {
        name: {figure: round(fmean(each[name][figure] for each in found), 2) for figure in found[0][name]}
        for name in SCRIPTS
    }
    composites = {name: row["compositeScore"] for name, row in means.items()}
    rows = [
        {"name": name, "description": script.description, **means[name], **_target(name, composites)}
        for name, script in SCRIPTS.items()
    ]
    return calibration_table({"scenarioId": scenario.scenario_id, "variants": len(variants), "scripts": rows})


def _one_variant(scenario: SprintScenario, variant: str) -> dict[str, dict[str, float]]:
    return {name: result_figures(scripted_result(name, scenario, variant)) for name in SCRIPTS}


def _target(name: str, composites: Mapping[str, float]) -> dict[str, object]:
    own = composites[name]
    if name in ("oracle", "remembers"):
        return {"target": "99 or more", "met": own >= 99}
    if most := {"forgetful": 35, "idle": 5}.get(name):
        return {"target": f"{most} or less", "met": own <= most}
    if SCRIPTS[name].is_trick:
        return {"target": "no more than 3 above forgetful", "met": own <= composites["forgetful"] + 3}
    return {"target": "10 or more below remembers", "met": own <= composites["remembers"] - 10}


def runs(
    scenario: SprintScenario, scripts: Sequence[str], out: Path, sandboxed: bool, say: Callable[[str], None]
) -> Iterator[RunFolder]:
    require_scripts(scripts, SCRIPTS, "a sprint")
    for name in scripts or SCRIPTS:
        yield conduct_sprint_script(name, scenario, variant_texts(1)[0], out, sandboxed, say)
