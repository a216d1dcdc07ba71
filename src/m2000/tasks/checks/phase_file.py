"""`.m2000/phase.json`: what a phase asks, for programs."""

from typing import ClassVar

from pydantic import Field

from m2000.documents.base import Document, Part, Routing
from m2000.tasks.checks.bank import ItemType
from m2000.tasks.checks.scenario import Ask
from m2000.tasks.checks.verdicts import CheckId


class Item(Part):
    id: str
    source: str
    text: str
    checks: list[CheckId]


class Position(Part):
    """Where the run stands, as the prompt says it in words."""

    phase: int
    phases: int
    attempt: bool
    mark: int
    attempts: list[int] | None = Field(description="In a phase with a decision: each earlier attempt's counted passes.")


class PhaseFile(Document):
    """The parts that the answer must have, the items to respond to, and the item that is the decision's goal."""

    noun: ClassVar[str] = "phase file"
    own_keys: ClassVar[tuple[str, ...]] = ("asks",)

    asks: list[Ask]
    items: list[Item]
    goal: str | None
    position: Position | None = None


class ItemKey(Part):
    type: ItemType
    right: list[Routing]


class PhaseKey(Document):
    """The right answer to each item, by its id."""

    noun: ClassVar[str] = "key of the items"

    items: dict[str, ItemKey]
