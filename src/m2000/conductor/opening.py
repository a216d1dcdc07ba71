"""Opening a run folder: beginning its record, or checking that it holds the run that was asked for."""

import json
import os
import re
from dataclasses import dataclass

from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.stored.folder import RECORD, RunFolder
from m2000.conductor.stored.record import AgentTool, CheckedRecord, Commands, RunEntrant, VariantSeal
from m2000.conductor.task.parts import Task
from m2000.conductor.task.scenario import ConductedScenario
from m2000.conductor.workspace.state import RunState, Secrets
from m2000.documents.base import Document
from m2000.documents.digests import digest
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.release import WRITER
from m2000.games.variant import commitment
from m2000.system.digests import folder_digest
from m2000.system.files import protect_from_git


@dataclass(frozen=True)
class Assignment:
    """What an entrant is to do. A new run begins with the versions of this `task`."""

    task: Task
    scenario: ConductedScenario
    bank: Document | None = None
    variant: str | None = None
    """None stands for a random one."""
    built_in: bool = False
    """Whether the scenario was chosen by name. A run goes on with its own copy when an upgrade changes that."""
    public_bank: bool = True

    @property
    def scenario_text(self) -> str:
        return json.dumps(self.scenario.given(), indent=2) + "\n"

    @property
    def bank_digest(self) -> str | None:
        return self.bank.content_digest() if self.bank else None


def describe_entrant(spec: RunSpec) -> RunEntrant:
    """The entrant as the record describes it."""
    entrant, files, agent = spec.entrant, spec.set_up.starting_files, spec.entrant.agent
    identity = entrant.identity
    return RunEntrant(
        label=redact(entrant.label)[:200],
        process_type=entrant.process_type,
        command_digest=None if identity is None else digest(identity.encode(errors="surrogateescape")),
        starting_files=folder_digest(files) if files else None,
        home_files=folder_digest(spec.set_up.home_files) if spec.set_up.home_files else None,
        set_up_digest=digest(os.fsencode(spec.set_up.known_as or spec.set_up.command)) if spec.set_up.command else None,
        scripted=entrant.scripted or bool(re.search(r"m2000['\"]?\s+script\s", entrant.command or "")),
        agent=AgentTool(name=agent.recipe.name, version=entrant.agent_version, model=agent.model) if agent else None,
    )


def open_record(folder: RunFolder, assignment: Assignment, spec: RunSpec) -> CheckedRecord:
    """The record of the run in `folder`, which is begun if the folder is empty."""
    if os.path.lexists(folder.path / RECORD):
        record = folder.record()
        if record.phases or (record.current and not record.current.has_failed):
            refuse_another_run(folder, record, assignment, spec)
            return record
        # The command never worked, so a mended one takes its place.
        mended = describe_entrant(spec)
        changes = {name: getattr(mended, name) for name in ("command_digest", "agent", "scripted", "set_up_digest")}
        record = record.model_copy(update={"entrant": record.entrant.model_copy(update=changes)})
        refuse_another_run(folder, record, assignment, spec)
        folder.write(RECORD, record.to_json())
        return record
    if any(not entry.name.startswith(f".{RECORD}.") for entry in folder.path.iterdir()):
        raise bad_input(folder.path, "already exists and is not a run", "Choose a new folder")
    secrets = Secrets(os.urandom(16).hex(), assignment.variant or os.urandom(16).hex())
    record = new_record(assignment, spec, secrets)
    RunState(record.run_id).keep(secrets, assignment.bank)
    folder.write(RECORD, record.to_json())
    protect_from_git(folder.path)
    return record


def new_record(assignment: Assignment, spec: RunSpec, secrets: Secrets) -> CheckedRecord:
    return CheckedRecord(
        schema_version="2000m.v2.run-record.v2",
        run_id=os.urandom(8).hex(),
        scenario_id=assignment.scenario.scenario_id,
        scenario_version=assignment.scenario.scenario_version,
        scenario_digest=assignment.scenario.content_digest(),
        bank_digest=assignment.bank_digest,
        public_bank=assignment.public_bank,
        scorer=WRITER,
        versions=assignment.task.versions,
        entrant=describe_entrant(spec),
        variant=VariantSeal(commitment=commitment(*secrets)),
        phase_timeout=spec.limits.phase_timeout,
        commands=Commands(judge=assignment.task.judge_command),
    )


def refuse_another_run(folder: RunFolder, record: CheckedRecord, assignment: Assignment, spec: RunSpec) -> None:
    variant = record.variant.text or RunState(record.run_id).secrets(folder.path).variant
    scenario, entrant = assignment.scenario, describe_entrant(spec)
    has_own_copy = assignment.built_in and scenario.scenario_id == record.scenario_id and bool(record.first_commit)
    has_public_bank = assignment.public_bank and not record.has_private_bank
    same = {
        "scenario": record.scenario_digest == scenario.content_digest() or has_own_copy,
        "--bank": record.bank_digest == assignment.bank_digest or has_public_bank,
        "--entrant, --agent or --model": record.entrant.command_digest == entrant.command_digest,
        "--label": record.entrant.label == entrant.label,
        "--process-type": record.entrant.process_type == entrant.process_type,
        "--start-from": record.entrant.starting_files == entrant.starting_files,
        "--with-home": record.entrant.home_files == entrant.home_files,
        "--with-setup": record.entrant.set_up_digest == entrant.set_up_digest,
        "--variant": assignment.variant in (None, variant),
        "--phase-timeout": record.phase_timeout == spec.limits.phase_timeout,
    }
    remedy = "Repeat the first command to resume that run, or choose a new folder"
    if differing := [name for name in same if not same[name]]:
        raise InputError(
            Problem(str(folder.path), "", f"holds a run with another {name}", remedy) for name in differing
        )
