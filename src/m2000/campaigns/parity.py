"""Whether two lanes were treated alike, judged from the packets that were delivered."""

from collections.abc import Iterator
from typing import NamedTuple

from m2000.contracts.checked.record import CheckedRecord
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.problems import InputError
from m2000.runs.folder import RunFolder
from m2000.runs.packet import packet_files
from m2000.runs.playback import play_back

MAX_LISTED = 3


class Finished(NamedTuple):
    record: CheckedRecord
    result: CheckedResult


def packet_faults(run: RunFolder) -> list[str]:
    """Each packet must be what the scenario, the variant and the lane's own verdicts give: no more and no other."""
    try:
        _, scenario, phases, damage, _ = play_back(run)
        faults = []
        for index, played in enumerate(phases):
            due = packet_files(scenario, played.step, played.hand, phases[:index])
            folder = run.file(place := f"{played.step.folder}/packet")
            delivered = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
            for name in sorted({*due, *delivered}):
                if name not in due or name not in delivered or run.read(f"{place}/{name}") != due[name].encode():
                    how = "was added to" if name not in due else "differs from the scenario's in"
                    faults.append(f"{name} {how} the packet of phase {played.name}")
    except InputError as error:
        return [f"its folder is damaged: {error.problems[0].message}"]
    return (faults or [f"its evidence is altered: {fault}" for fault in damage])[:MAX_LISTED]


def breaches(a: Finished, b: Finished) -> Iterator[str]:
    one, other = _conditions(a), _conditions(b)
    return (f"the lanes differ in {subject}" for subject in one if one[subject] != other[subject])


def _conditions(run: Finished) -> dict[str, object]:
    """Wordings and verdict files come from a lane's own game, and so differ by nature."""
    record, result = run
    return {
        "the scenario": record.scenario_digest,
        "the item bank": record.bank_digest,
        "the variant": record.variant.text,
        "the time limit": record.phase_timeout,
        "the sandbox": [(phase.turn.sandboxed, phase.judge_sandboxed) for phase in record.phases],
        "the order of phases or the wipe point": [(phase.phase_id, phase.wipe) for phase in result.phases],
        "the item plan": [[(item.id, item.type) for item in phase.items] for phase in result.phases],
        "the kinds of input": [n for n in record.evidence if "/packet/" in n and not n.endswith("/verdicts.json")],
    }
