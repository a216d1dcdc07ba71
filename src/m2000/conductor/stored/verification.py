"""What `m2000 verify` found."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Digest, Document, Text
from m2000.documents.compare import Difference
from m2000.documents.scores.findings import ComponentName

Assurance = Literal["declared", "checked", "replayed"]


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
