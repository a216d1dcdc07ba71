"""The result of the 28-check task: the original's fields, and every answer beside the right one."""

from m2000.conductor.stored.result import ConductedResult, TrapHandling
from m2000.documents.base import Decision, Part, PhaseId, Routing
from m2000.tasks.checks.bank import ItemType
from m2000.tasks.checks.verdicts import CheckId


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


class CheckedResult(ConductedResult):
    """The score of a run of the 28-check game."""

    trap_handling: dict[ItemType, TrapHandling]
    phases: list[PhaseMark]
