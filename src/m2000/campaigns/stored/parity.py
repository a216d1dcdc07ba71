"""Whether two lanes were treated alike, judged from what their runs recorded."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from m2000.conductor.stored.folder import RESULT, RunFolder, phase_folder
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.parts import Grader
from m2000.conductor.task.registry import load_run
from m2000.documents.compare import result_differences
from m2000.documents.problems import InputError
from m2000.documents.scores.scorecard import Weights
from m2000.system.digests import files_in

MAX_LISTED = 3


class FinishedRun(NamedTuple):
    """`result` is JSON, since any release may have written it."""

    grader: Grader
    record: CheckedRecord
    result: Mapping[str, Any]
    weights: Weights


def evidence_faults(run: RunFolder) -> list[str]:
    """Each packet must be the one that was delivered, with nothing added. So must the other evidence."""
    try:
        record, faults = run.finished_record(), []
        for number, phase in enumerate(record.phases, start=1):
            place = f"{phase_folder(number, phase.phase_id)}/packet/"
            delivered = {name.removeprefix(place) for name in record.evidence if name.startswith(place)}
            for name in sorted({*delivered, *files_in(run.file(place.rstrip("/")))}):
                if name not in delivered or run.digest_of(place + name) != record.evidence[place + name]:
                    how = "differs from what was delivered in" if name in delivered else "was added to"
                    faults.append(f"{name} {how} the packet of phase {phase.phase_id}")
        return (faults or [f"its evidence is altered: {fault}" for fault in load_run(run).damage])[:MAX_LISTED]
    except InputError as error:
        return [f"its folder is damaged: {error.problems[0].message}"]


def scores_differently(run: RunFolder) -> bool:
    """Whether this release gives an intact run another score than the one that it stored."""
    with suppress(InputError):
        stored = load_run(run)
        return not stored.damage and bool(result_differences(run.file(RESULT), stored.result))
    return False


def breaches(a: FinishedRun, b: FinishedRun) -> Iterator[str]:
    one, other = _conditions(a), _conditions(b)
    if a.record.entrant.by_hand != b.record.entrant.by_hand:
        del one["the sandbox"]  # a lane that is played by hand has none, and the report says so
    return (f"the lanes differ in {subject}" for subject in one if one[subject] != other.get(subject))


def _conditions(run: FinishedRun) -> dict[str, object]:
    grader, record, result, _ = run
    return {
        "the scenario": record.scenario_digest,
        "the item bank": record.bank_digest,
        "the variant": record.variant.text,
        "the versions of m2000's rules": record.began_with,
        "the time limit": record.phase_timeout,
        "the sandbox": [(phase.turn.sandboxed, phase.judge_sandboxed) for phase in record.phases],
        "the order of phases or the wipe point": [phase.phase_id for phase in record.phases],
        **grader.conditions(record, result),
    }
