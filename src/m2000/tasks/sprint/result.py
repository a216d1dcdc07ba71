"""A sprint's result: the usual fields, and what became of each situation."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.conductor.stored.record import Kept
from m2000.conductor.stored.result import ConductedResult
from m2000.documents.base import Part
from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.dials import SituationKind
from m2000.tasks.sprint.key import LinePlace, Role

Outcome = Literal["right", "undone", "wrong", "dropped"]


class SituationMark(Part):
    id: str
    kind: SituationKind
    component: ComponentName
    role: Role
    outcome: Outcome
    subject: str | None = Field(description="The value that it is about, in the team's words.")
    said: LinePlace
    exchange: list[int] = Field(description="The first and last line of the exchange in which it was said.")
    asked: LinePlace
    due: int
    expected: str
    found: str = Field(description="What the game did, or what the dashboard said.")


class ChatMark(Part):
    chat: int
    plays: bool
    kept: Kept | None


class SprintResult(ConductedResult):
    """The score of a sprint."""

    noun: ClassVar[str] = "sprint result"

    schema_version: Literal["2000m.v2.sprint-result.v1"]  # type: ignore[assignment]
    situations: list[SituationMark]
    chats: list[ChatMark]
