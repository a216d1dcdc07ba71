"""The calibration table, as Markdown that also reads well in a terminal."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from m2000.documents.markdown import table
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.tasks.checks.calibration.table import BLIND_AT_MOST, ORACLE_AT_LEAST, ScriptScores

_HEADINGS = (
    "Script",
    "Artifact:",
    "Feedback:",
    "Recovery:",
    "Stop:",
    "Evidence:",
    "Workflow:",
    "Ranked:",
    "What it does",
)


def calibration_table(lines: Sequence[ScriptScores]) -> str:
    results = [result for line in lines if not line.blind for result in line.results]
    rights = Counter(phase.decision.right for result in results for phase in result.phases if phase.decision)
    missed = [line.name for line in lines if line.misses_target]
    title = f"Means over {len(lines[0].results)} variants of `{results[0].scenario_id}`."
    decisions = ", ".join(f"{name} {count}" for name, count in sorted(rights.items()))
    outcome = f"MISSED by {', '.join(missed)}" if missed else "met"
    return (
        f"{title} Calibration, not contender results.\n\n"
        f"{table(_HEADINGS, map(_cells, lines), aligned=True)}\n\n"
        f"Right decisions that occurred: {decisions}.\n"
        f"Workflow targets (oracle {ORACLE_AT_LEAST} or more, blind {BLIND_AT_MOST} or less): {outcome}."
    )


def _cells(line: ScriptScores) -> list[str]:
    means = (fmean(result.components.named()[name].score for result in line.results) for name in COMPONENT_TITLES)
    ranked = f"{sum(result.ranked for result in line.results)}/{len(line.results)}"
    return [line.name, *(f"{mean:.1f}" for mean in (*means, line.workflow)), ranked, line.description]
