"""One pair's two runs as scores on the tracks, with the reasons why the pair may not count."""

import json
import os
from collections.abc import Sequence
from statistics import fmean

from m2000.campaigns.formats.campaign import Pair
from m2000.campaigns.formats.report import LaneOutcome, PairOutcome, PairStatus
from m2000.campaigns.formats.shared import SIDES, Side
from m2000.campaigns.parity import FinishedRun, breaches, evidence_faults
from m2000.campaigns.store import Store, evidence_digest
from m2000.conductor.folder import RECORD, RESULT, SCENARIO, RunFolder
from m2000.conductor.record import CheckedRecord
from m2000.tasks.table import load_run, task_for


def pair_outcomes(store: Store, lock: str, drift: Sequence[str], pairs: Sequence[Pair]) -> list[PairOutcome]:
    return [_outcome(store, lock, drift, pair) for pair in pairs]


def _outcome(store: Store, lock: str, drift: Sequence[str], pair: Pair) -> PairOutcome:
    receipt, reasons = store.receipt(pair.pair_id), list(drift)
    runs, lanes = dict[Side, FinishedRun](), dict[Side, LaneOutcome]()
    if receipt and receipt.lock != lock:
        reasons.append("the campaign was frozen again after this pair began")
    unfinished = False
    for side in SIDES:
        entry, folder = receipt.lanes.get(side) if receipt else None, store.run(pair.pair_id, side)
        faults = [*entry.faults] if entry else []
        if not os.path.exists(folder.path):
            unfinished |= not (entry and entry.evidence)
            faults += ["its run was deleted, and one side cannot be run again"] if entry and entry.evidence else []
        elif not (entry and entry.evidence):
            faults.append("its run has no receipt, so this campaign did not conduct it")
        else:
            if not (intact := evidence_digest(folder) == entry.evidence):
                faults += evidence_faults(folder) or ["its run was replaced or edited after it finished"]
            if run := _finished(folder, intact):
                runs[side], lanes[side] = run, _lane(run, entry.starts)
                faults += ["its entrant is a script"] * run.record.entrant.scripted
                faults += ["its variant is not the pair's"] * (run.record.variant.text != str(pair.task_seed))
        reasons += (f"lane {side}: {fault}" for fault in dict.fromkeys(faults))
    if len(runs) == len(SIDES):
        reasons += breaches(runs["A"], runs["B"])
    status: PairStatus = "unfinished" if unfinished else "calibration" if reasons or len(runs) < len(SIDES) else "valid"
    return PairOutcome(pair_id=pair.pair_id, status=status, reasons=reasons, lanes=lanes)


def _finished(folder: RunFolder, intact: bool) -> FinishedRun | None:
    """Files that are as the benchmark wrote them need none of the loader's care, which is most of its time."""
    try:
        if not intact:
            run = load_run(folder)
            return FinishedRun(run.task.grader, run.record, run.result.model_dump(mode="json"))
        task = task_for(json.loads(folder.read(SCENARIO))["schemaVersion"])
        record = CheckedRecord.model_validate_json(folder.read(RECORD))
        return FinishedRun(task.grader, record, json.loads(folder.read(RESULT)))
    except (ValueError, KeyError):
        return None


def _lane(run: FinishedRun, starts: int) -> LaneOutcome:
    grader, record, result = run
    scores, trajectory = {name: part["score"] for name, part in result["components"].items()}, grader.trajectory(result)
    return LaneOutcome(
        ranked=result["ranked"],
        composite_score=result["compositeScore"],
        workflow_score=result["workflowScore"],
        wasted_attempts=trajectory.wasted_attempts,
        regressions=trajectory.regressions,
        failed_phases=sum(phase.turn.failed for phase in record.phases),
        starts=starts,
        confined=all(phase.turn.sandboxed for phase in record.phases),
        scores={
            "mechanical": scores["artifactQuality"],
            "trajectory": round(100 * (1 - trajectory.setbacks / max(len(record.phases), 1)), 2),
            "recovery": round(fmean((scores["recoveryHandoff"], scores["evidenceReplay"])), 2),
        },
    )
