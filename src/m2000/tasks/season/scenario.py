"""A season's scenario: its dials."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.base import Part, Text
from m2000.documents.problems import Fault
from m2000.documents.text import quoted
from m2000.games.skiing.reference.rules import MECHANICS, STARTING


def _dial(least: int, most: int, meaning: str) -> Any:
    return Field(ge=least, le=most, description=meaning)


class Dials(Part):
    releases: int = _dial(2, 30, "How many releases the season has.")
    library: Annotated[list[Text], Field(max_length=100, description="The mechanics that a variant draws from.")]
    mechanics: int = _dial(0, 100, "How many of them are added, spread over the releases.")
    withdrawals: int = _dial(0, 100, "How many of those are withdrawn again.")
    quirks: int = _dial(1, 5, "The quirks of each kind of object.")
    quirk_depth: int = _dial(1, 3, "The most conditions that a quirk has.")
    messages: int = _dial(6, 100, "The messages of a release, beside those that add or withdraw a mechanic.")
    reach: int = _dial(1, 30, "How many releases back a message may refer to another by its id.")
    recordings: int = _dial(6, 300, "The most recordings of a release.")
    questions: int = _dial(0, 200, "The most questions that are answered after a release.")
    evidence: Literal["every state", "last state"] = Field(description="What recordings and replies show.")
    faulty_rigs: int = _dial(1, 30, "How many releases have a faulty rig.")
    decisions: int = _dial(3, 20, "How many areas need a decision in each release.")
    playtests: int = _dial(20, 2000, "The hidden scenes that mix several kinds of object.")
    playtest_objects: int = _dial(3, 8, "The objects of a playtest, which has twice as many inputs.")


class SeasonScenario(ConductedScenario):
    """How large and how hard a season is. Everything else is drawn from the variant."""

    noun: ClassVar[str] = "season"

    schema_version: Literal["2000m.v2.season.v1"]
    brief: Text = Field(description="It opens each prompt.")
    floor: Annotated[int, Field(ge=1, le=100, description="Below this artifact quality, the other scores shrink.")]
    dials: Dials

    @property
    def attempts(self) -> int:
        return self.dials.releases

    def faults(self) -> Iterator[Fault]:
        dials, known = self.dials, sorted(set(MECHANICS) - set(STARTING))
        for index, name in enumerate(dials.library):
            if name not in known or name in dials.library[:index]:
                yield Fault(("dials", "library", index), f"is {quoted(name)}", f"Name each once, of {', '.join(known)}")
        bounds = {
            "mechanics": (dials.mechanics, len(dials.library), "the size of the library"),
            "withdrawals": (
                dials.withdrawals,
                dials.mechanics // 3 if dials.releases > 3 else 0,
                "what the season can spare",
            ),
            "faultyRigs": (dials.faulty_rigs, dials.releases, "the number of releases"),
            "quirks": (dials.quirks, 5 if dials.quirk_depth > 1 else 2, "what quirks of one condition allow"),
        }
        for name, (number, most, meaning) in bounds.items():
            if number > most:
                yield Fault(("dials", name), f"is {number}, above {meaning}", f"Use {most} or less")
