"""`.m2000/phase.json`: what a phase asks, for programs."""

from typing import ClassVar

from m2000.contracts.base import CheckId, Document, Part
from m2000.contracts.checked.scenario import Ask


class Item(Part):
    id: str
    source: str
    text: str
    checks: list[CheckId]


class PhaseFile(Document):
    """The parts that the answer must have, the items to respond to, and the item that is the decision's goal."""

    noun: ClassVar[str] = "phase file"

    asks: list[Ask]
    items: list[Item]
    goal: str | None
