"""The verdict file ("v1 conformance JSON"): a game's 28 verdicts and its composite."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Document, OpenPart, Score, Text, pattern
from m2000.documents.problems import Fault
from m2000.documents.text import quoted

CheckId = Annotated[str, pattern(r"^AC([1-9]|1[0-9]|2[0-8])$", "Write one of AC1 to AC28")]

CHECK_IDS = tuple(f"AC{number}" for number in range(1, 29))
PROBE_ONLY = "AC28"

# Half of the last digit of a composite that was rounded to two decimals.
_ROUNDING = 0.005 + 1e-9
_REJUDGE = "Use the file as the judge wrote it"


class QualityMarks(OpenPart):
    basic: Score
    precision: Score
    performance: Score
    polish: Score

    @property
    def quality(self) -> float:
        return (2 * self.basic + self.precision + self.performance + self.polish) / 5


class Determinism(OpenPart):
    passed: bool = Field(validation_alias="pass", serialization_alias="pass")
    detail: str


class Verdict(OpenPart):
    id: str
    name: Text
    passed: bool = Field(validation_alias="pass", serialization_alias="pass")
    skipped: bool
    quality: Score
    detail: Text
    breakdown: QualityMarks


def tally(verdicts: Sequence[Verdict]) -> tuple[int, float]:
    """The pass count and the unrounded composite. A skipped check counts as nothing."""
    counted = [verdict for verdict in verdicts if not verdict.skipped]
    passes = sum([verdict.passed for verdict in counted])
    quality = sum([verdict.quality for verdict in counted])
    return passes, 70 * passes / len(CHECK_IDS) + 0.3 * quality / len(CHECK_IDS)


class VerdictFile(Document, OpenPart):
    """What a judge found when it played a game."""

    noun: ClassVar[str] = "verdict file"
    own_keys: ClassVar[tuple[str, ...]] = ("acs",)

    protocol_version: Literal["2000m.driver.v1"]
    game_dir: Text
    determinism: Determinism
    pass_count: Annotated[int, Field(ge=0, le=28)]
    total_acs: Literal[28]
    composite_score: Score
    acs: Annotated[list[Verdict], Field(min_length=28, max_length=28)]

    def headline(self) -> str:
        unmet = [verdict.id for verdict in self.acs if verdict.skipped or not verdict.passed]
        listed = ", ".join(unmet[:8]) + (f" and {len(unmet) - 8} more" if len(unmet) > 8 else "")
        return f"{self.pass_count} of {self.total_acs} checks pass; not {listed}"

    def faults(self) -> Iterator[Fault]:
        for index, (verdict, expected) in enumerate(zip(self.acs, CHECK_IDS, strict=True)):
            if verdict.id != expected:
                message = f"is {quoted(verdict.id)} where {expected} belongs"
                yield Fault(("acs", index, "id"), message, "List AC1 to AC28 in order")
            if verdict.passed and verdict.id == PROBE_ONLY:
                yield Fault(("acs", index, "pass"), "is true, but AC28 is probe-only and never passes", _REJUDGE)
            # A quality is a whole number, so it may lie less than 1 from what its marks give.
            if abs(verdict.quality - verdict.breakdown.quality) >= 1:
                message = f"is {verdict.quality:g}, but its four marks give {verdict.breakdown.quality:g}"
                yield Fault(("acs", index, "quality"), message, _REJUDGE)
        passes, composite = tally(self.acs)
        if self.pass_count != passes:
            yield Fault(("passCount",), f"is {self.pass_count}, but the verdicts give {passes}", _REJUDGE)
        if abs(self.composite_score - composite) > _ROUNDING:
            message = f"is {self.composite_score:g}, but the verdicts give {composite:.2f}"
            yield Fault(("compositeScore",), message, _REJUDGE)
