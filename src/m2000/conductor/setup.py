"""What an operator chooses for a run, and opening a run folder with it."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from m2000.agents.recipe import Agent
from m2000.conductor.folder import RECORD, RunFolder
from m2000.conductor.record import CheckedRecord, Commands, RunEntrant, VariantSeal
from m2000.conductor.scenario import ConductedScenario
from m2000.conductor.state import RunState, Secrets
from m2000.conductor.task import Task
from m2000.conductor.variant import commitment
from m2000.documents.base import Document, ProcessType
from m2000.documents.digests import digest
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.release import WRITER
from m2000.system.digests import folder_digest
from m2000.system.files import protect_from_git
from m2000.system.network import Server

_KEPT = (
    *("USER", "LOGNAME", "SHELL", "TERM"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    *("CARGO_HTTP_CAINFO", "no_proxy", "NO_PROXY"),
    *("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"),
)


@dataclass(frozen=True)
class Setup:
    """What defines a run. Resuming with other values is refused."""

    task: Task
    scenario: ConductedScenario
    bank: Document | None
    entrant: RunEntrant
    variant: str | None = None
    phase_timeout: float | None = None
    starting_files: Path | None = None
    built_in: bool = False
    """Whether the scenario was chosen by name. A run goes on with its own copy when an upgrade changes that."""
    public_bank: bool = True
    scoring: int | None = None
    """An earlier version, for a campaign that was frozen under it."""
    private_files: Sequence[str] = ()
    """Those of the starting files that are never committed."""

    @property
    def scenario_text(self) -> str:
        return json.dumps(self.scenario.given(), indent=2) + "\n"

    @property
    def bank_digest(self) -> str | None:
        return self.bank.content_digest() if self.bank else None


@dataclass(frozen=True)
class Host:
    """How this machine conducts it. None of this is stored."""

    sandboxed: bool
    command: str = ""
    agent: Agent | None = None
    """If there is one, the `command` is its own."""
    settings: Mapping[str, str] = field(default_factory=dict)
    passed: Mapping[str, str] = field(default_factory=dict)
    home_from: Path | None = None
    lane_files: Path | None = None
    given: Sequence[Path] = ()
    """The folders of the entrant's starting files."""
    hidden: Sequence[Path] = ()
    shown: Sequence[Path] = ()
    servers: Sequence[Server] = ()

    @property
    def variables(self) -> dict[str, str]:
        """Those that the entrant gets from the operator."""
        names = (*_KEPT, *(self.agent.recipe.settings if self.agent else ()))
        return {**{name: os.environ[name] for name in names if name in os.environ}, **self.settings, **self.passed}


def describe_entrant(
    label: str, process_type: ProcessType, command: str | None, starting_files: Path | None, scripted: bool = False
) -> RunEntrant:
    return RunEntrant(
        label=redact(label)[:200],
        process_type=process_type,
        command_digest=None if command is None else digest(command.encode(errors="surrogateescape")),
        starting_files=folder_digest(starting_files) if starting_files else None,
        scripted=scripted or bool(re.search(r"m2000['\"]?\s+script\s", command or "")),
    )


def open_record(folder: RunFolder, setup: Setup) -> CheckedRecord:
    """The record of the run in `folder`, which is begun if the folder is empty."""
    if os.path.lexists(folder.path / RECORD):
        record = folder.record()
        if not record.phases and record.current and record.current.has_failed:
            # The command never worked, so a mended one takes its place.
            own = {name: getattr(setup.entrant, name) for name in ("command_digest", "agent", "scripted")}
            record = record.model_copy(update={"entrant": record.entrant.model_copy(update=own)})
            refuse_another_run(folder, record, setup)
            folder.write(RECORD, record.to_json())
        refuse_another_run(folder, record, setup)
        return record
    if any(not entry.name.startswith(f".{RECORD}.") for entry in folder.path.iterdir()):
        raise bad_input(folder.path, "already exists and is not a run", "Choose a new folder")
    secrets = Secrets(os.urandom(16).hex(), setup.variant or os.urandom(16).hex())
    record = new_record(setup, secrets)
    RunState(record.run_id).keep(secrets, setup.bank)
    folder.write(RECORD, record.to_json())
    protect_from_git(folder.path)
    return record


def new_record(setup: Setup, secrets: Secrets) -> CheckedRecord:
    return CheckedRecord(
        schema_version="2000m.v2.run-record.v2",
        run_id=os.urandom(8).hex(),
        scenario_id=setup.scenario.scenario_id,
        scenario_version=setup.scenario.scenario_version,
        scenario_digest=setup.scenario.content_digest(),
        bank_digest=setup.bank_digest,
        public_bank=setup.public_bank,
        scorer=WRITER,
        versions=setup.task.versions.model_copy(update={"scoring": setup.scoring} if setup.scoring else {}),
        entrant=setup.entrant,
        variant=VariantSeal(commitment=commitment(*secrets)),
        phase_timeout=setup.phase_timeout,
        commands=Commands(judge=setup.task.judge_command),
    )


def refuse_another_run(folder: RunFolder, record: CheckedRecord, setup: Setup) -> None:
    variant = record.variant.text or RunState(record.run_id).secrets(folder.path).variant
    named_alike = setup.built_in and setup.scenario.scenario_id == record.scenario_id
    same = {
        "scenario": record.scenario_digest == setup.scenario.content_digest()
        or (named_alike and bool(record.first_commit)),
        "--bank": record.bank_digest == setup.bank_digest or (setup.public_bank and not record.has_private_bank),
        "--entrant, --agent or --model": record.entrant.command_digest == setup.entrant.command_digest,
        "--label": record.entrant.label == setup.entrant.label,
        "--process-type": record.entrant.process_type == setup.entrant.process_type,
        "--start-from": record.entrant.starting_files == setup.entrant.starting_files,
        "--variant": setup.variant in (None, variant),
        "--phase-timeout": record.phase_timeout == setup.phase_timeout,
    }
    remedy = "Repeat the first command to resume that run, or choose a new folder"
    problems = [
        Problem(str(folder.path), "", f"holds a run with another {name}", remedy) for name in same if not same[name]
    ]
    if problems:
        raise InputError(problems)
