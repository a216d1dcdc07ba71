"""What `m2000 verify` found."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.contracts.base import Digest, Document, Part, Text
from m2000.contracts.findings import ComponentName
from m2000.contracts.problems import Problem

Assurance = Literal["declared", "checked", "replayed"]


class Difference(Part):
    phase: str | None = None
    check: str | None = None
    subject: str
    recorded: str
    replayed: str

    @classmethod
    def unusable(cls, problem: Problem, phase: str | None = None) -> "Difference":
        found = f"that {problem.field or 'it'} {problem.message}"
        return cls(phase=phase, subject=problem.file.rpartition("/")[2], recorded="a sound file", replayed=found)

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.phase and f"phase {self.phase}", self.check, self.subject)))
        return f"{place}: recorded {self.recorded}, found {self.replayed}"


class Verification(Document):
    """The comparison of a record with its replay."""

    noun: ClassVar[str] = "verification report"

    schema_version: Literal["2000m.v2.verification.v1"] = "2000m.v2.verification.v1"
    record_digest: Digest
    agrees: bool
    assurance: Assurance | None = Field(description="Null when the replay disagrees.")
    verifier: Text
    sandboxed: bool
    commits_judged: int
    differences: list[Difference]
    host_bound: list[Difference] = Field(description="Differences of timing. They never fail a replay.")
    entrants_word: list[ComponentName] = Field(description="The components that no replay can confirm.")
