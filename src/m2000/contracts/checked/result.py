"""The format-2 result: format 1's fields, and every answer beside the right one."""

from typing import ClassVar, Literal

from m2000.contracts.base import CheckId, Decision, Digest, Part, PhaseId, Routing, Score
from m2000.contracts.checked.bank import ItemType
from m2000.contracts.findings import Finding
from m2000.contracts.result import Result


class ItemMark(Part):
    id: str
    type: ItemType
    checks: list[CheckId]
    right: list[Routing]
    answered: Routing | None
    answered_type: ItemType | None
    credit: float


class DecisionMark(Part):
    right: Decision
    because: str
    answered: Decision | None


class PhaseMark(Part):
    phase_id: PhaseId
    attempt: bool
    wipe: bool
    pass_count: int
    counted_passes: int
    progress: bool
    regressed: list[CheckId]
    items: list[ItemMark]
    decision: DecisionMark | None


class TrapHandling(Part):
    """Of the items of one type: how many were met, routed rightly, and also named rightly."""

    met: int
    routed: int
    named: int


class CheckedResult(Result):
    """The score of a conducted run."""

    noun: ClassVar[str] = "checked result"

    schema_version: Literal["2000m.v2.result.v2"]  # type: ignore[assignment]
    assurance: Literal["checked", "replayed"]
    workflow_score: Score
    record_digest: Digest
    trap_handling: dict[ItemType, TrapHandling]
    findings: list[Finding]
    phases: list[PhaseMark]
