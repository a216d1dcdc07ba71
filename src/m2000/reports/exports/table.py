"""One CSV row for each run and phase. An empty cell is unknown."""

import csv
import io
from collections.abc import Iterable, Iterator

from m2000.conductor.stored.effort import run_effort
from m2000.conductor.task.registry import load_run
from m2000.documents.scores.usage import AMOUNTS
from m2000.reports.campaign import csv_cell
from m2000.reports.subjects import PlacedRun


def runs_csv(runs: Iterable[PlacedRun]) -> str:
    rows = [row for run in runs for row in _rows(run)]
    writer = csv.DictWriter(stream := io.StringIO(), list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(
        {name: csv_cell(cell) if isinstance(cell, str) else cell for name, cell in row.items()} for row in rows
    )
    return stream.getvalue()


def _rows(placed: PlacedRun) -> Iterator[dict[str, object]]:
    """The run's own figures are repeated in each of its rows."""
    task, record, _, _, _, result = load_run(placed.folder)
    agent, curve = record.entrant.agent, task.grader.curve(result.model_dump(mode="json"))
    details = task.presenter.phase_figures(result)
    for index, (phase, effort) in enumerate(zip(record.phases, run_effort(record.phases).phases, strict=True)):
        yield {
            "run": placed.name,
            "campaign": placed.campaign,
            "pair": placed.pair,
            "lane": placed.lane,
            "entrant": result.entrant,
            "agent": agent.name if agent else None,
            "model": effort.model or (agent.model if agent else None),
            "scenario": record.scenario_id,
            "variant": None if placed.holds_a_live_key else record.variant.text,
            "phase": index + 1,
            "phase_id": phase.phase_id,
            "ending": phase.turn.ending,
            "exit_status": phase.turn.exit_status,
            "restarts": phase.restarts,
            **{name: getattr(effort, name) for name in ("seconds", *AMOUNTS)},
            "game_score": curve[index] if curve else None,
            "run_ranked": result.ranked,
            "run_composite": result.composite_score,
            "run_workflow": result.workflow_score,
            **{f"run_{name}": part.score for name, part in result.components},
            **(details[index] if details else {}),
        }
