"""A season's result: the usual fields, and a row for each release."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.conductor.stored.result import ConductedResult, TrapHandling
from m2000.documents.base import Decision, Part, Routing
from m2000.tasks.season.ledger import MessageType


class MessageMark(Part):
    id: str
    type: MessageType
    answered: Routing | None
    answered_type: MessageType | None
    deeds: dict[str, bool] = Field(description="By release, whether the game did what it should about the message.")
    credit: float


class AreaMark(Part):
    area: str
    matched: float
    right: Decision
    answered: Decision | None


class HandoffMark(Part):
    """Each is a share from 0 to 1. `score` is history x open cubed x the mean of `nextArea` and `kept`."""

    history: float
    open: float
    next_area: float
    kept: float
    score: float


class ReleaseMark(Part):
    release: int
    matched: float
    forecast: float | None
    scenes: int
    criteria: int
    criteria_passed: int
    messages: list[MessageMark]
    decisions: list[AreaMark]
    handoff: HandoffMark | None


class SeasonResult(ConductedResult):
    """The score of a season."""

    noun: ClassVar[str] = "season result"

    schema_version: Literal["2000m.v2.season-result.v1"]  # type: ignore[assignment]
    trap_handling: dict[MessageType, TrapHandling]
    releases: list[ReleaseMark]
