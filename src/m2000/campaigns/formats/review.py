"""Blind reviews, and the seal after which the label map is opened."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.campaigns.formats.shared import CampaignId, LaneId
from m2000.documents.base import Digest, Document, Part, Token, Words, repeated
from m2000.documents.digests import DigestForm
from m2000.documents.problems import Fault

Label = Literal["X", "Y"]


def _marks(most: int, question: str) -> Any:
    return Field(ge=0, le=most, description=question)


class Rubric(Part):
    readability: int = _marks(20, "Can you tell at once what each thing is?")
    composition: int = _marks(20, "Is the slope well filled: neither empty nor cluttered?")
    motion: int = _marks(20, "Does it move smoothly, and at a fitting pace?")
    variety: int = _marks(15, "Do different things happen: jumps, crashes, the chase?")
    coherence: int = _marks(15, "Does it hold together as one game?")
    restraint: int = _marks(10, "Is it free of noise that serves nothing?")

    @property
    def total(self) -> int:
        return sum(value for _, value in self)


class PairReview(Part):
    pair: Token
    x: Rubric
    y: Rubric
    preference: Literal["X", "Y", "neither"]
    confidence: Literal["low", "medium", "high"]
    reason: Words


class Review(Document):
    """One person's marks, as the review page saves them. `sheet` commits to the label map."""

    noun: ClassVar[str] = "blind review"
    digest_form: ClassVar[DigestForm] = DigestForm("""
        schemaVersion sheet reviewer pairs pair x y readability composition motion variety coherence restraint
        preference confidence reason
    """)

    schema_version: Literal["2000m.v2.review.v1"]
    sheet: Digest
    reviewer: Annotated[str, Field(pattern=r"\S", max_length=100)]
    pairs: list[PairReview]

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        return repeated(data, "pairs", "pair")


class LaneOfX(Part):
    pair_id: CampaignId
    x: LaneId


class LabelMap(Document):
    """Written when the reviews are sealed: their digests, and which lane was shown as X."""

    noun: ClassVar[str] = "label map"

    schema_version: Literal["2000m.v2.label-map.v1"] = "2000m.v2.label-map.v1"
    secret: Token
    reviews: list[Digest]
    pairs: dict[Token, LaneOfX]
