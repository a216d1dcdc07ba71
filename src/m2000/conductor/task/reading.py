"""Reading a run folder back, and scoring it from its files alone. Nothing is run, and no author is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from m2000.conductor.stored.folder import (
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
from m2000.conductor.stored.integrity import altered_files, refuse_damaged_copy
from m2000.conductor.stored.record import CheckedRecord, PhaseRecord, StoredKey
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.parts import PROMPT, SHOWN, Reply, StoredPhase, Task
from m2000.conductor.task.scenario import ConductedScenario
from m2000.conductor.task.scoring import score_phases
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
    task = task_as_begun(task, folder, record)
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
        phases.append(read_phase(folder, place, phase, key, task.versions.scoring))
        faults = (*_phase_faults(record, place, phases[-1], task), *task.grader.damage(phases[-1]))
        damage += (fault.model_copy(update={"phase": phase.phase_id}) for fault in faults)
    try:
        result = score_phases(task, scenario, record.entrant, phases, damage, digest(folder.read(RECORD)))
    except InputError as error:
        raise InputError(replace(each, file=str(folder.path / each.file)) for each in error.problems) from None
    return StoredRun(task, record, scenario, phases, damage, result)


def task_as_begun(task: Task, folder: RunFolder, record: CheckedRecord) -> Task:
    if not task.knows(record.began_with):
        raise bad_input(folder.path / RECORD, "are those of a later release", "Upgrade m2000", "versions")
    return task.at(record.began_with)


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
    required = [SCENARIO, JOURNAL, BUNDLE]
    if record.bank_digest:
        required.append(BANK)
    for name in required:
        if name not in record.evidence:
            yield Difference(subject=name, recorded="no digest", replayed="that it needs one")


def _phase_faults(record: CheckedRecord, place: str, phase: StoredPhase, task: Task) -> Iterator[Difference]:
    optional = {SHOWN: phase.reply.shown, ANSWER_NAME: phase.reply.answer, KEY: record.versions}
    for name in (VERDICTS, f"packet/{PROMPT}", *(name for name in optional if optional[name] is not None)):
        if f"{place}/{name}" not in record.evidence:
            yield Difference(subject=name, recorded="no digest", replayed="that it needs one")
    used = {"authoring": phase.key.authoring, "judging": phase.record.judging}
    for part, number in used.items():
        if number != (begun := getattr(task.versions, part)):
            yield Difference(subject=f"the version of {part}", recorded=str(number), replayed=f"{begun} for the run")
    if found := phase.record.seal.handoff_commit:
        named = task.grader.handoff_commit(phase.reply)
        if named and not found.startswith(named.strip().lower()):
            yield Difference(subject="handoffCommit", recorded=found[:12], replayed="another commit in the answer")
