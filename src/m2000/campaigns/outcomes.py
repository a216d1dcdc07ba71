"""One pair's two runs as scores on the tracks, with the reasons why the pair may not count."""

import os
from collections.abc import Sequence
from statistics import fmean

from m2000.campaigns.parity import Finished, breaches, packet_faults
from m2000.campaigns.store import Store, evidence_digest
from m2000.contracts.campaigns.campaign import Pair
from m2000.contracts.campaigns.report import LaneOutcome, PairOutcome, PairStatus
from m2000.contracts.campaigns.shared import SIDES, Side
from m2000.contracts.checked.record import CheckedRecord
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.problems import InputError
from m2000.runs.folder import RECORD, RESULT, RunFolder
from m2000.scenarios.course import COUNTED


def pair_outcomes(store: Store, lock: str, drift: Sequence[str], pairs: Sequence[Pair]) -> list[PairOutcome]:
    return [_outcome(store, lock, drift, pair) for pair in pairs]


def _outcome(store: Store, lock: str, drift: Sequence[str], pair: Pair) -> PairOutcome:
    receipt, reasons = store.receipt(pair.pair_id), list(drift)
    runs, lanes = dict[Side, Finished](), dict[Side, LaneOutcome]()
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
                faults += packet_faults(folder) or ["its run was replaced or edited after it finished"]
            if run := _finished(folder, intact):
                runs[side], lanes[side] = run, _lane(run, entry.starts)
                faults += ["its entrant is a script"] * run.record.entrant.scripted
                faults += ["its variant is not the pair's"] * (run.record.variant.text != str(pair.task_seed))
        reasons += (f"lane {side}: {fault}" for fault in dict.fromkeys(faults))
    if len(runs) == len(SIDES):
        reasons += breaches(runs["A"], runs["B"])
    status: PairStatus = "unfinished" if unfinished else "calibration" if reasons or len(runs) < len(SIDES) else "valid"
    return PairOutcome(pair_id=pair.pair_id, status=status, reasons=reasons, lanes=lanes)


def _finished(folder: RunFolder, intact: bool) -> Finished | None:
    """Files that are as the benchmark wrote them need none of the loader's care, which is most of its time."""
    try:
        if not intact:
            return Finished(folder.finished_record(), folder.load(RESULT, CheckedResult))
        record, result = folder.read(RECORD), folder.read(RESULT)
        return Finished(CheckedRecord.model_validate_json(record), CheckedResult.model_validate_json(result))
    except (InputError, ValueError):
        return None


def _lane(run: Finished, starts: int) -> LaneOutcome:
    phases, parts = run.result.phases, run.result.components
    wasted = [
        phase.attempt and (not phase.progress or not phase.counted_passes) and phase.counted_passes < len(COUNTED)
        for phase in phases
    ]
    setbacks = sum(waste or bool(phase.regressed) for waste, phase in zip(wasted, phases, strict=True))
    return LaneOutcome(
        ranked=run.result.ranked,
        composite_score=run.result.composite_score,
        workflow_score=run.result.workflow_score,
        wasted_attempts=sum(wasted),
        regressions=sum(bool(phase.regressed) for phase in phases),
        failed_phases=sum(phase.turn.failed for phase in run.record.phases),
        starts=starts,
        confined=all(phase.turn.sandboxed for phase in run.record.phases),
        scores={
            "mechanical": parts.artifact_quality.score,
            "trajectory": round(100 * (1 - setbacks / max(len(phases), 1)), 2),
            "recovery": round(fmean((parts.recovery_handoff.score, parts.evidence_replay.score)), 2),
        },
    )
