"""What the calibration of every task needs."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec
from m2000.conductor.opening import describe_entrant
from m2000.conductor.stored.record import RunEntrant
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.parts import CalibrationTable
from m2000.documents.markdown import table
from m2000.documents.problems import bad_input
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.text import quoted


def prefer_own_python() -> None:
    """Let a scripted game's `python3` be this one. The user's may be too old, or a slow shim."""
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


def script_spec(name: str, sandboxed: bool = False, command: str | None = None) -> RunSpec:
    """A script without a `command` works inside this process."""
    entrant = Entrant(name, "scripted-agent-loop", command, scripted=True, known_as=name)
    return RunSpec(entrant=entrant, isolation=Isolation(sandboxed))


def scripted(name: str) -> RunEntrant:
    return describe_entrant(script_spec(name))


def variant_texts(count: int) -> list[str]:
    return [f"calibration-{number}" for number in range(1, count + 1)]


def require_scripts(names: Iterable[str], known: Collection[str], task: str) -> None:
    if unknown := [name for name in names if name not in known]:
        raise bad_input("", f"{quoted(unknown[0])} is no script of {task}", f"Use one of {', '.join(known)}")


def result_figures(result: ConductedResult) -> dict[str, float]:
    components = {name: part.score for name, part in result.components.named().items()}
    return {"compositeScore": result.composite_score, "workflowScore": result.workflow_score, **components}


def calibration_table(report: Mapping[str, Any]) -> CalibrationTable:
    """`report` has a row of `result_figures` for each of its `scripts`, with a target and whether that is met."""
    figures = {
        **{name: title.split()[0] for name, title in COMPONENT_TITLES.items()},
        "workflowScore": "Workflow",
        "compositeScore": "Composite",
    }
    rows = (
        [row["name"], *(f"{row[name]:.1f}" for name in figures), row["target"] + ("" if row["met"] else ": MISSED")]
        for row in report["scripts"]
    )
    missed = ", ".join(row["name"] for row in report["scripts"] if not row["met"])
    text = (
        f"Means over {report['variants']} variants of `{report['scenarioId']}`. Calibration, not contender results.\n\n"
        f"{table(['Script', *(f'{title}:' for title in figures.values()), 'Target'], rows, aligned=True)}\n\n"
        + (f"Targets MISSED by {missed}." if missed else "Every target is met.")
    )
    return CalibrationTable(text, json.dumps(report, indent=2) + "\n", not missed)
