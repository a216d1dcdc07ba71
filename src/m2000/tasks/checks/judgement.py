"""The verdict file as our judge writes it: the v1 fields, and provenance, failures and the audit beside them."""

from typing import Annotated, Literal

from pydantic import Field

from m2000.documents.base import OpenPart
from m2000.tasks.checks.verdicts import Determinism, QualityMarks, Verdict, VerdictFile

Source = Literal["recomputed", "observed", "host-bound", "driver-reported", "probe-only", "constant"]
Mechanic = Literal["collisions", "ramps", "monster"]
Outcome = Literal["passed", "failed", "aborted", "skipped", "driver-error", "not-played", "not-selected"]
WholeScore = Annotated[int, Field(ge=0, le=100)]

MARK_NAMES = ("basic", "precision", "performance", "polish")


class WholeMarks(QualityMarks):
    basic: WholeScore
    precision: WholeScore
    performance: WholeScore
    polish: WholeScore


class Failure(OpenPart):
    """A condition that did not hold. `where` gives the first offending tick and object."""

    condition: str
    required: str
    observed: str
    source: Source
    where: str | None = None

    def __str__(self) -> str:
        place = f"; {self.where}" if self.where else ""
        return f"required {self.required}, observed {self.observed} ({self.condition}){place}"


class CheckVerdict(Verdict):
    quality: WholeScore
    breakdown: WholeMarks
    outcome: Outcome
    provenance: Source
    mark_provenance: dict[str, Source]
    failures: list[Failure]


class DeterminismVerdict(Determinism):
    provenance: Source


class AuditFinding(OpenPart):
    code: str
    mechanic: Mechanic
    message: str


class Audit(OpenPart):
    passed: bool = Field(validation_alias="pass", serialization_alias="pass")
    findings: list[AuditFinding]
    sound: list[Mechanic] = Field(description="The mechanics that a passing check vouches for and that were seen.")
    seeds: list[int]


class SeedRates(OpenPart):
    seeds: int
    passes: dict[str, int]


class Judgement(VerdictFile):
    """A verdict file written by `m2000 judge`."""

    determinism: DeterminismVerdict
    acs: Annotated[list[CheckVerdict], Field(min_length=28, max_length=28)]  # type: ignore[assignment]
    judge: str
    declared_protocol: str | None = None
    language: str | None = None
    error: str | None = Field(default=None, description="The first failure of the game's build or driver.")
    audit: Audit | None = None
    other_seeds: SeedRates | None = None

    def passing(self) -> list[str]:
        return [verdict.id for verdict in self.acs if verdict.passed]

    def to_json(self) -> str:
        return self.model_dump_json(indent=2, exclude_none=True) + "\n"
