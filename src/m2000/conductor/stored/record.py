"""The record of a conducted run: what happened, as the benchmark saw it."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import Field

from m2000.agents.loading import Loading
from m2000.agents.reading import Cause
from m2000.documents.base import (
    Digest,
    Document,
    EvidencePath,
    ObjectId,
    Part,
    PhaseId,
    ProcessType,
    ScenarioId,
    Text,
    Token,
    Version,
)
from m2000.documents.problems import Fault
from m2000.documents.scores.usage import Usage, total

Duration = Annotated[float, Field(ge=0)]

Ending = Literal["exited", "timed-out", "submitted"]
Incident = Literal["history-rewritten", "repository-broken", "workspace-unusable", "secret-removed"]


class Versions(Part):
    """Each number is raised by hand when that part of a task's behaviour changes."""

    authoring: Version
    judging: Version
    scoring: Version


FIRST_VERSIONS = Versions(authoring=1, judging=1, scoring=1)

SECOND_WRITER = "m2000 0.2.0"
"""The `scorer` of the runs that the second release began."""

# The first release did not record whether its item bank was the public one. This is that bank.
_FIRST_PUBLIC_BANK = "sha256:b8de92e863a29756fe000bf06dc30fdcf46e239c3d82aeb37e861ba1c5f2b418"


class AgentTool(Part):
    name: Text
    version: str | None = Field(description="When the run began.")
    model: str | None


class RunEntrant(Part):
    label: Annotated[str, Field(min_length=1, max_length=200)]
    process_type: ProcessType
    command_digest: Digest | None = Field(description="Null for a run by hand. Commands can hold paths and secrets.")
    starting_files: Digest | None = None
    home_files: Digest | None = None
    set_up_digest: Digest | None = Field(default=None, description="Of the command that prepares each new machine.")
    scripted: bool = Field(default=False, description="A calibration script, never a contender.")
    agent: AgentTool | None = None

    @property
    def by_hand(self) -> bool:
        return self.command_digest is None


class VariantSeal(Part):
    """`commitment` is the SHA-256 of salt, a colon and text. Both are revealed when the run ends."""

    commitment: Digest
    salt: Token | None = None
    text: str | None = None


class Turn(Part):
    """How the entrant's part of a phase ended."""

    ending: Ending
    exit_status: int | None = None
    seconds: Duration
    sandboxed: bool
    usage: Usage | None = None
    overflowed: bool = Field(
        default=False, description="Whether it ended on a request that was too long for its model."
    )
    loading: Loading | None = None

    @property
    def failed(self) -> bool:
        return self.ending == "timed-out" or bool(self.exit_status)


class FailedTry(Part):
    """A try of a phase that did not count. Its logs are in the phase's folder, under tries/."""

    number: int
    cause: Cause
    seconds: Duration
    usage: Usage | None = None


class Start(Part):
    """The commit that a chat began with, after the teammates' commits."""

    commit: ObjectId
    unapplied: list[str] = Field(default=[], description="Those that could not apply to what the entrant had left.")


class Kept(Part):
    """How much an entrant keeps after a chat, in bytes."""

    committed: int = Field(description="By how much the committed files have grown since the start.")
    ignored: int = Field(description="The workspace's other files.")
    home: int


class Seal(Part):
    """The commit that a phase ended with."""

    commit: ObjectId
    tree: ObjectId
    incidents: list[Incident]
    handoff_commit: ObjectId | None = Field(description="The commit that the handoff names, if history has it.")
    left_out: list[str] = Field(default=[], description="Up to 20 files of the workspace that the commit lacks.")
    kept: Kept | None = None


class OpenPhase(Part):
    phase_id: PhaseId
    job: Token
    began: float
    restarts: int = 0
    tries: list[FailedTry] = []
    start: Start | None = None
    turn: Turn | None = None
    seal: Seal | None = None

    @property
    def has_failed(self) -> bool:
        """Whether the latest try is among `tries`."""
        return bool(self.tries) and self.tries[-1].number > self.restarts


class PhaseRecord(Part):
    phase_id: PhaseId
    restarts: int
    tries: list[FailedTry] = []
    start: Start | None = None
    turn: Turn
    seal: Seal
    judge_seconds: Duration
    judge_sandboxed: bool
    judging: Version = 1
    compiler: str | None = Field(default=None, description="The version that built the game, if a compiler did.")


class Commands(Part):
    """The commands that readers can type. m2000 never executes them."""

    checkout: Text = "git clone game.bundle game"
    judge: Text = "m2000 judge game --audit"
    score: Text = "m2000 score ."
    verify: Text = "m2000 verify ."


class StoredKey(Document):
    """A phase's right answers and what its judge was given. It enters the run folder when the run ends."""

    noun: ClassVar[str] = "phase key"

    schema_version: Literal["2000m.v2.key.v1"] = "2000m.v2.key.v1"
    authoring: Version
    key: Any
    judge_input: Any


class Views(Document):
    """The digests of the files that are derived from a run: its result, its page and its pictures."""

    noun: ClassVar[str] = "list of views"
    own_keys: ClassVar[tuple[str, ...]] = ("views",)

    views: Annotated[dict[EvidencePath, Digest], Field(max_length=2000)]


class CheckedRecord(Document):
    """A conducted run. `evidence` names each file of the run folder by its digest."""

    noun: ClassVar[str] = "checked run record"

    schema_version: Literal["2000m.v2.run-record.v2"]
    run_id: Token
    scenario_id: ScenarioId
    scenario_version: Version
    scenario_digest: Digest
    bank_digest: Digest | None
    public_bank: bool | None = Field(default=None, description="Whether the bank was the built-in one of its day.")
    scorer: Text
    versions: Versions | None = Field(default=None, description="At the start. Null in runs that store no keys.")
    entrant: RunEntrant
    variant: VariantSeal
    phase_timeout: float | None
    commands: Commands = Field(default_factory=Commands)
    first_commit: ObjectId | None = None
    phases: Annotated[list[PhaseRecord], Field(max_length=99)] = Field(default_factory=list)
    current: OpenPhase | None = None
    entrant_seconds: Duration = 0
    evidence: Annotated[dict[EvidencePath, Digest], Field(max_length=100_000)] = Field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return self.variant.text is not None

    @property
    def began_with(self) -> Versions:
        """The versions that author, judge and score the run, whatever release reads it."""
        return self.versions or FIRST_VERSIONS

    @property
    def starting_commits(self) -> list[str]:
        """The commit that each finished phase began with."""
        earlier = [self.first_commit or "", *(phase.seal.commit for phase in self.phases)]
        return [phase.start.commit if phase.start else last for phase, last in zip(self.phases, earlier, strict=False)]

    @property
    def cost_usd(self) -> float | None:
        """The cost of every try so far."""
        phases: list[PhaseRecord | OpenPhase] = [*self.phases, *filter(None, [self.current])]
        turns: list[Turn | FailedTry | None] = [each for phase in phases for each in (phase.turn, *phase.tries)]
        return cast(float | None, total(turn.usage for turn in turns if turn)["cost_usd"])

    @property
    def phase_costs(self) -> list[float | None]:
        """For each finished phase, the cost of the try that counted."""
        return [phase.turn.usage.cost_usd if phase.turn.usage else None for phase in self.phases]

    @property
    def unreported_usd(self) -> float:
        """What a limit on cost allows for the phases that reported none: each as much as the dearest one."""
        return self.phase_costs.count(None) * max(filter(None, self.phase_costs), default=0)

    @property
    def has_private_bank(self) -> bool:
        return self.bank_digest != _FIRST_PUBLIC_BANK if self.public_bank is None else not self.public_bank

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before comparing this run with another."""
        facts = {
            "own starting files": self.entrant.starting_files,
            "own set-up": self.entrant.home_files or self.entrant.set_up_digest,
            "own time limit": self.phase_timeout,
            "entrant not confined": not all(phase.turn.sandboxed for phase in self.phases),
        }
        return [caveat for caveat, holds in facts.items() if holds]

    def faults(self) -> Iterator[Fault]:
        if self.finished and (self.current or not self.first_commit or not self.variant.salt):
            yield Fault(("variant", "text"), "is revealed, but the run is unfinished", "Restore the record")
