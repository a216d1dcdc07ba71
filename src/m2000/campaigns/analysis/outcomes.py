"""One pair's runs as scores on the tracks, with the reasons why the pair may not count."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from m2000.agents.loading import merged, never_loaded
from m2000.campaigns.formats.campaign import Pair
from m2000.campaigns.formats.lock import LaneEntry
from m2000.campaigns.formats.report import LaneOutcome, PairOutcome, PairStatus
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import TRACK_KINDS
from m2000.campaigns.stored.parity import FinishedRun, breaches, evidence_faults
from m2000.campaigns.stored.store import Store, evidence_digest
from m2000.conductor.stored.folder import ANSWER_NAME, RECORD, RESULT, SCENARIO, RunFolder, phase_folder
from m2000.conductor.stored.integrity import DamagedCopyError, refuse_damaged_copy
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.stored.spending import spent_by_unit
from m2000.conductor.task.parts import SHOWN
from m2000.conductor.task.reading import task_as_begun
from m2000.conductor.task.registry import load_run, task_for
from m2000.documents.problems import InputError
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.scorecard import Weights, composite_of, round2, weights_in_order, workflow_of


class Terms(NamedTuple):
    """What holds for all pairs of a campaign. `excused` are faults that a receipt may name, and that are none."""

    lock: str
    lane_ids: Sequence[LaneId]
    drift: Sequence[str]
    excused: Sequence[str]
    acting_later: Sequence[LaneId] = ()


def pair_outcomes(store: Store, terms: Terms, pairs: Sequence[Pair]) -> list[PairOutcome]:
    return [_outcome(store, terms, pair) for pair in pairs]


def worst(statuses: Iterable[PairStatus]) -> PairStatus:
    order: list[PairStatus] = ["unfinished", "calibration", "valid", "not needed"]
    return min(statuses, key=order.index)


def _outcome(store: Store, terms: Terms, pair: Pair) -> PairOutcome:
    lock, lane_ids, drift, excused, acting_later = terms
    receipt, shared = store.receipt(pair.pair_id), list(drift)
    runs, efforts, own, unfinished = dict[LaneId, FinishedRun](), {}, {}, set[LaneId]()
    if receipt and receipt.lock != lock:
        shared.append("the campaign was frozen again after this pair began")
    for lane_id in lane_ids:
        entry, folder = receipt.lanes.get(lane_id) if receipt else None, store.run(pair.pair_id, lane_id)
        faults = [fault for fault in entry.faults if fault not in excused] if entry else []
        if not os.path.exists(folder.path):
            unfinished |= set() if entry and entry.evidence else {lane_id}
            faults += ["its run was deleted, and one lane cannot be run again"] if entry and entry.evidence else []
        elif not (entry and entry.evidence):
            faults.append("its run has no receipt, so this campaign did not conduct it")
        else:
            if not (intact := evidence_digest(folder) == entry.evidence):
                _refuse_if_damaged(folder)
                faults += evidence_faults(folder) or ["its run was replaced or edited after it finished"]
            if run := _finished(folder, intact):
                runs[lane_id], efforts[lane_id] = run, (entry, spent_by_unit(folder, run.record))
                if run.record.entrant.scripted:
                    faults.append("its entrant is a script")
                if run.record.variant.text != pair.variant:
                    faults.append("its variant is not the pair's")
        own[lane_id] = [f"lane {lane_id}: {fault}" for fault in dict.fromkeys(faults)]
    dropped = sorted({name for run in runs.values() for name in run.grader.dropped(run.result)})
    lanes = {lane_id: _lane(_without(run, dropped), dropped, *efforts[lane_id]) for lane_id, run in runs.items()}
    statuses: dict[LaneId, PairStatus] = {}
    for lane_id in lane_ids[1:]:
        both = "A" in runs and lane_id in runs
        own[lane_id] += breaches(runs["A"], runs[lane_id]) if both else ()
        if both and lane_id not in acting_later and never_loaded(lanes[lane_id].loading, lanes["A"].loading):
            own[lane_id].append(f"lane {lane_id}: its change never reached the model")
        counts = both and not (shared or own["A"] or own[lane_id])
        statuses[lane_id] = "unfinished" if unfinished & {"A", lane_id} else "valid" if counts else "calibration"
    reasons = list(dict.fromkeys(chain(shared, *own.values())))
    status = worst(statuses.values())
    return PairOutcome(
        pair_id=pair.pair_id, status=status, reasons=reasons, lanes=lanes, by_candidate=statuses, dropped=dropped
    )


def _refuse_if_damaged(folder: RunFolder) -> None:
    try:
        refuse_damaged_copy(folder, folder.record())
    except DamagedCopyError:
        raise
    except InputError:
        pass  # `evidence_faults` names it


def _finished(folder: RunFolder, intact: bool) -> FinishedRun | None:
    """The finished run. `intact` files are as the benchmark wrote them, so they are read without the slow checks."""
    try:
        if not intact:
            run = load_run(folder)
            return FinishedRun(run.task.grader, run.record, run.result.model_dump(mode="json"), run.scenario.scoring)
        scenario = json.loads(folder.read(SCENARIO))
        task, weights = task_for(scenario["schemaVersion"]), Weights.model_validate(scenario["scoring"])
        record = CheckedRecord.model_validate_json(folder.read(RECORD))
        return FinishedRun(task_as_begun(task, folder, record).grader, record, json.loads(folder.read(RESULT)), weights)
    except (ValueError, KeyError):
        return None


def _without(run: FinishedRun, dropped: Sequence[str]) -> FinishedRun:
    """The run with the scores that it has on what every lane of its pair was asked."""
    if not dropped:
        return run
    scores = [round2(score) for score in run.grader.scores_without(run.result, dropped)]
    changes = {
        "components": {name: {"score": score} for name, score in zip(COMPONENT_TITLES, scores, strict=True)},
        "compositeScore": composite_of(scores, run.weights),
        "workflowScore": workflow_of(scores, run.weights),
    }
    return run._replace(result={**run.result, **changes})


def _lane(run: FinishedRun, dropped: Sequence[str], entry: LaneEntry, spent: Mapping[str, float]) -> LaneOutcome:
    grader, record, result, weights = run
    scores, trajectory = {name: part["score"] for name, part in result["components"].items()}, grader.trajectory(result)
    return LaneOutcome(
        ranked=result["ranked"],
        composite_score=result["compositeScore"],
        workflow_score=result["workflowScore"],
        wasted_attempts=trajectory.wasted_attempts,
        regressions=trajectory.regressions,
        failed_phases=sum(phase.turn.failed for phase in record.phases),
        starts=entry.starts,
        phases=len(record.phases),
        crashed_phases=sum(bool(phase.turn.exit_status) for phase in record.phases),
        idle_phases=_idle_phases(record),
        by_hand=record.entrant.by_hand,
        restarts=sum(phase.restarts for phase in record.phases),
        lost_runs=entry.lost,
        curve=list(grader.curve(result)),
        loading=merged(phase.turn.loading for phase in record.phases),
        reused=entry.reused,
        lessons=grader.lessons(result, weights_in_order(weights), dropped),
        confined=all(phase.turn.sandboxed for phase in record.phases),
        scores={
            "composite": result["compositeScore"],
            "workflow": result["workflowScore"],
            "mechanical": scores["artifactQuality"],
            "feedback": scores["feedbackIntegration"],
            "handoff": scores["recoveryHandoff"],
            "stop": scores["stopCondition"],
            "evidence": scores["evidenceReplay"],
            **{track: spent[kind.unit] for track, kind in TRACK_KINDS.items() if kind.unit in spent},
            "trajectory": round(100 * (1 - trajectory.setbacks / max(len(record.phases), 1)), 2),
            "recovery": round(fmean((scores["recoveryHandoff"], scores["evidenceReplay"])), 2),
        },
    )


def _idle_phases(record: CheckedRecord) -> int:
    """Count the phases in which the entrant did nothing. One whose provider refuses it may still exit with 0.

    Without answers or chats, leaving the game alone can be right. There only a run without any change is idle.
    So it can in a chat, whose message may only ask a question. Chats count only if most were idle or crashed.
    """
    commits = [record.first_commit, *(phase.seal.commit for phase in record.phases)]
    has_chats = any(phase.start for phase in record.phases)
    answered = [
        f"{phase_folder(number, phase.phase_id)}/{ANSWER_NAME}" in record.evidence
        for number, phase in enumerate(record.phases, start=1)
    ]
    asks_for_answers = any(answered) or any(name.endswith(SHOWN) for name in record.evidence)
    if not asks_for_answers and not has_chats and len(set(commits)) > 1:
        return 0
    idle = sum(
        phase.seal.commit == before and not has_answer and not phase.turn.exit_status
        for phase, before, has_answer in zip(record.phases, record.starting_commits, answered, strict=True)
    )
    crashed = sum(bool(phase.turn.exit_status) for phase in record.phases)
    return 0 if has_chats and 2 * (idle + crashed) <= len(record.phases) else idle
