"""The format-2 run record: what happened, as the benchmark saw it."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.contracts.base import Digest, Document, Part, PhaseId, ProcessType, ScenarioId, Text, Version
from m2000.contracts.problems import Fault

Token = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]
ObjectId = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
EvidencePath = Annotated[str, Field(pattern=r"^([a-z0-9][a-z0-9.-]{0,99}/){0,4}[a-z0-9][a-z0-9.-]{0,99}$")]
Duration = Annotated[float, Field(ge=0)]

Incident = Literal["history-rewritten", "repository-broken", "workspace-unusable", "secret-removed"]


class RunEntrant(Part):
    label: Annotated[str, Field(min_length=1, max_length=200)]
    process_type: ProcessType
    command_digest: Digest | None = Field(description="Null for a run by hand. Commands can hold paths and secrets.")
    starting_files: Digest | None = None
    scripted: bool = Field(default=False, description="A calibration script, never a contender.")


class VariantSeal(Part):
    """`commitment` is the SHA-256 of salt, a colon and text. Both are revealed when the run ends."""

    commitment: Digest
    salt: Token | None = None
    text: str | None = None


class Turn(Part):
    """How the entrant's part of a phase ended."""

    ending: Literal["exited", "timed-out", "submitted"]
    exit_status: int | None = None
    seconds: Duration
    sandboxed: bool

    @property
    def failed(self) -> bool:
        return self.ending == "timed-out" or bool(self.exit_status)


class Seal(Part):
    """The commit that a phase ended with."""

    commit: ObjectId
    tree: ObjectId
    incidents: list[Incident]
    handoff_commit: ObjectId | None = Field(description="The commit that the handoff names, if history has it.")


class OpenPhase(Part):
    phase_id: PhaseId
    job: Token
    began: float
    restarts: int = 0
    turn: Turn | None = None
    seal: Seal | None = None


class PhaseRecord(Part):
    phase_id: PhaseId
    restarts: int
    turn: Turn
    seal: Seal
    judge_seconds: Duration
    judge_sandboxed: bool


class Commands(Part):
    """For readers. m2000 never executes them."""

    checkout: Text = "git clone game.bundle game"
    judge: Text = "m2000 judge game --audit"
    score: Text = "m2000 score ."
    verify: Text = "m2000 verify ."


class Views(Document):
    """The digests of the files that are derived from a run: its result, its page and its pictures."""

    noun: ClassVar[str] = "list of views"

    views: Annotated[dict[EvidencePath, Digest], Field(max_length=2000)]


class CheckedRecord(Document):
    """A conducted run. `evidence` names each file of the run folder by its digest."""

    noun: ClassVar[str] = "checked run record"

    schema_version: Literal["2000m.v2.run-record.v2"]
    run_id: Token
    scenario_id: ScenarioId
    scenario_version: Version
    scenario_digest: Digest
    bank_digest: Digest
    scorer: Text
    entrant: RunEntrant
    variant: VariantSeal
    phase_timeout: float | None
    commands: Commands = Field(default_factory=Commands)
    first_commit: ObjectId | None = None
    phases: Annotated[list[PhaseRecord], Field(max_length=99)] = Field(default_factory=list)
    current: OpenPhase | None = None
    entrant_seconds: Duration = 0
    evidence: Annotated[dict[EvidencePath, Digest], Field(max_length=2000)] = Field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return self.variant.text is not None

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before comparing this run with another."""
        facts = {
            "own starting files": self.entrant.starting_files,
            "own time limit": self.phase_timeout,
            "entrant not confined": not all(phase.turn.sandboxed for phase in self.phases),
        }
        return [caveat for caveat, holds in facts.items() if holds]

    def faults(self) -> Iterator[Fault]:
        if self.finished and (self.current or not self.first_commit or not self.variant.salt):
            yield Fault(("variant", "text"), "is revealed, but the run is unfinished", "Restore the record")
