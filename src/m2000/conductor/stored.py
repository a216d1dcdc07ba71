"""Reading a run folder back, and scoring it from its files alone. Nothing is run, and no author is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from m2000.conductor.copies import refuse_damaged_copy
from m2000.conductor.folder import (
    ANSWER_NAME,
    BANK,
    BUNDLE,
    JOURNAL,
    KEY,
    RECORD,
    SCENARIO,
    VERDICTS,
    RunFolder,
    phase_folder,
)
from m2000.conductor.outputs import ARTIFACTS
from m2000.conductor.record import SECOND_WRITER, CheckedRecord, PhaseRecord, StoredKey
from m2000.conductor.result import ConductedResult
from m2000.conductor.scenario import ConductedScenario
from m2000.conductor.scoring import score_phases
from m2000.conductor.task import PROMPT, SHOWN, Reply, StoredPhase, Task
from m2000.conductor.variant import commitment
from m2000.documents.compare import Difference
from m2000.documents.digests import digest
from m2000.documents.problems import InputError, bad_input


class StoredRun(NamedTuple):
    task: Task
    record: CheckedRecord
    scenario: ConductedScenario
    phases: list[StoredPhase]
    damage: list[Difference]
    result: ConductedResult


def read_run(folder: RunFolder, task: Task) -> StoredRun:
    record, scenario = folder.finished_record(), folder.load(SCENARIO, task.scenario)
    require_known_versions(folder, record, task)
    if not record.phases:
        raise bad_input(folder.path / RECORD, "is empty", "Restore the edited file", "phases")
    phases, damage = list[StoredPhase](), [*altered_files(folder, record), *_header_faults(record, scenario)]
    if damage:
        refuse_damaged_copy(folder, record)
    for number, phase in enumerate(record.phases, start=1):
        place = phase_folder(number, phase.phase_id)
        if record.versions or f"{place}/{KEY}" in record.evidence:
            key = folder.load(f"{place}/{KEY}", StoredKey)
        else:
            key = derive_key(folder, task, record.variant.text or "", place, phases)
        phases.append(read_phase(folder, place, phase, key, record.scoring))
        faults = (*_phase_faults(record, place, phases[-1], task), *task.grader.damage(phases[-1]))
        damage += (fault.model_copy(update={"phase": phase.phase_id}) for fault in faults)
    try:
        result = score_phases(task, scenario, record.entrant, phases, damage, digest(folder.read(RECORD)))
    except InputError as error:
        raise InputError(replace(each, file=str(folder.path / each.file)) for each in error.problems) from None
    return StoredRun(task, record, scenario, phases, damage, result)


def require_known_versions(folder: RunFolder, record: CheckedRecord, task: Task) -> None:
    if record.versions and any(number > getattr(task.versions, part) for part, number in record.versions):
        raise bad_input(folder.path / RECORD, "are those of a later release", "Upgrade m2000", "versions")


def read_phase(folder: RunFolder, place: str, record: PhaseRecord, key: StoredKey, scoring: int) -> StoredPhase:
    shown, answer, verdicts = (folder.read_if_present(f"{place}/{name}") for name in (SHOWN, ANSWER_NAME, VERDICTS))
    return StoredPhase(record, key, Reply(shown, answer, scoring), verdicts or b"")


def derive_key(folder: RunFolder, task: Task, variant: str, place: str, past: Sequence[StoredPhase]) -> StoredKey:
    """The key of a phase that was begun by a release that stored none."""
    if not task.old_key:
        raise bad_input(folder.path / place / KEY, "is missing", "Copy the whole run folder again")
    shown, previous = folder.read(f"{place}/{SHOWN}"), past[-1].verdicts if past else None
    try:
        return task.old_key(folder.read(SCENARIO), variant, len(past) + 1, shown, previous)
    except (ValueError, LookupError, TypeError):
        message = "does not fit the scenario and the variant"
        raise bad_input(folder.path / place / SHOWN, message, "Restore the edited file") from None


def altered_files(folder: RunFolder, record: CheckedRecord) -> Iterator[Difference]:
    for name, recorded in record.evidence.items():
        found = folder.digest_of(name)
        if found != recorded and not (found is None and _was_lost_in_packing(name, record)):
            phase = name.split("/")[1].partition("-")[2] if name.startswith("phases/") else None
            yield Difference(phase=phase, subject=name, recorded=recorded[:19], replayed=(found or "no file")[:19])
    variant = record.variant
    if record.finished and (sealed := commitment(variant.salt or "", variant.text or "")) != variant.commitment:
        yield Difference(subject="the variant's commitment", recorded=variant.commitment[:19], replayed=sealed[:19])


def _was_lost_in_packing(name: str, record: CheckedRecord) -> bool:
    """Release 0.2.0 packed runs without these artifacts. No score rests on them."""
    return record.scorer == SECOND_WRITER and f"/{ARTIFACTS}/" in name and "__pycache__" in name.split("/")


def _header_faults(record: CheckedRecord, scenario: ConductedScenario) -> Iterator[Difference]:
    facts = {
        "scenarioId": (record.scenario_id, scenario.scenario_id),
        "scenarioVersion": (record.scenario_version, scenario.scenario_version),
        "scenarioDigest": (record.scenario_digest, scenario.content_digest()),
        "entrantSeconds": (record.entrant_seconds, round(sum(phase.turn.seconds for phase in record.phases), 3)),
    }
    for subject, (recorded, found) in facts.items():
        if recorded != found:
            yield Difference(subject=subject, recorded=str(recorded), replayed=str(found))
    for name in (SCENARIO, JOURNAL, BUNDLE, *[BANK] * bool(record.bank_digest)):
        if name not in record.evidence:
            yield Difference(subject=name, recorded="no digest", replayed="that it needs one")


def _phase_faults(record: CheckedRecord, place: str, phase: StoredPhase, task: Task) -> Iterator[Difference]:
    optional = {SHOWN: phase.reply.shown, ANSWER_NAME: phase.reply.answer, KEY: record.versions}
    for name in (VERDICTS, f"packet/{PROMPT}", *(name for name in optional if optional[name] is not None)):
        if f"{place}/{name}" not in record.evidence:
            yield Difference(subject=name, recorded="no digest", replayed="that it needs one")
    if found := phase.record.seal.handoff_commit:
        named = task.grader.handoff_commit(phase.reply)
        if named and not found.startswith(named.strip().lower()):
            yield Difference(subject="handoffCommit", recorded=found[:12], replayed="another commit in the answer")
