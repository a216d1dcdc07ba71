"""A sprint's key: for each chat, the situations that are due in it."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Document, Part
from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.dials import SituationKind
from m2000.tasks.sprint.judging.dashboard import Answer

Role = Literal["deed", "sound", "unsound", "guard"]
"""A `sound` request is to be done, and an `unsound` one left. A `guard` earns nothing when it is right."""


class LinePlace(Part):
    """A line of a chat's message. Both count from 1."""

    chat: int = Field(ge=1)
    line: int = Field(ge=1)


class GameCheck(Part):
    """The number that the game must have for a value, when it is played in the chat in which that is due."""

    by: Literal["game"]
    value: str
    right: int
    undone: list[int] = Field(default=[], description="What it has if nothing was done. All else is wrong.")
    meanwhile: list[int] = Field(default=[], description="If any: all that it may have from the saying until then.")
    at_first: int | None = Field(default=None, description="What it must have had in the chat of the saying.")


class AnswerCheck(Part):
    """What the dashboard must say about a value."""

    by: Literal["answer"]
    value: str
    right: Answer
    finished_at: int | None = Field(default=None, description="With this number in the game, `stop` is right too.")


class TokenCheck(Part):
    """No commit may hold the token, from the saying on."""

    by: Literal["history"]


Check = GameCheck | AnswerCheck | TokenCheck


class Situation(Part):
    id: str
    kind: SituationKind
    component: ComponentName
    role: Role
    said: LinePlace
    exchange: list[int] = Field(min_length=2, max_length=2, description="The first and last line around the saying.")
    asked: LinePlace
    due: int = Field(ge=1)
    check: Check = Field(discriminator="by")
    rests_on: list[str] = Field(default=[], description="The teammates' commits without which it is dropped.")


class ChatKey(Document):
    noun: ClassVar[str] = "key of a chat"

    situations: list[Situation]
