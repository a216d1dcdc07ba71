"""What a release stores for grading: its key, and the judge's verdicts."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from m2000.documents.base import Document, Part
from m2000.tasks.season.ledger import MessageType


class MessageKey(Part):
    id: str
    type: MessageType
    kind: str
    value: str
    number: int
    other: str
    when: int


class CriterionKey(Part):
    id: str
    area: str
    scenes: Annotated[int, Field(ge=1, le=10_000)]


class ReleaseKey(Document):
    """The hidden scenes are in the judge's input, in the order of `criteria`."""

    noun: ClassVar[str] = "key of the release"

    messages: list[MessageKey]
    deeds: dict[str, str] = Field(description="For a message of any release, the criterion that shows its deed here.")
    open: list[str]
    listed: list[str]
    faulty: str | None
    contradictions: list[str]
    criteria: Annotated[list[CriterionKey], Field(min_length=1)]
    shown: list[str] = Field(description="The quirks that this packet's true evidence shows.")
    rules: dict[str, Any] = Field(description="For pages. No score depends on it.")
