"""The report of a campaign. Every difference is lane B's score minus lane A's, on a scale of 0 to 100."""

from typing import ClassVar, Literal

from pydantic import Field

from m2000.campaigns.formats.campaign import Track
from m2000.campaigns.formats.shared import SIDES, Side
from m2000.documents.base import Digest, Document, Part

Rung = Literal["calibration only", "no support", "directional signal", "repeatable support"]
PairStatus = Literal["valid", "calibration", "unfinished"]


class LaneOutcome(Part):
    ranked: bool
    composite_score: float
    workflow_score: float
    wasted_attempts: int
    regressions: int
    failed_phases: int = Field(description="Phases in which the entrant timed out or exited with an error.")
    starts: int
    confined: bool
    scores: dict[Track, float]


class PairOutcome(Part):
    pair_id: str
    status: PairStatus
    reasons: list[str]
    lanes: dict[Side, LaneOutcome]

    def difference(self, track: Track) -> float | None:
        a, b = (self.lanes[side].scores.get(track) if side in self.lanes else None for side in SIDES)
        return None if a is None or b is None else round(b - a, 2)


class TrackResult(Part):
    track: Track
    primary: bool
    note: str = Field(default="", description="Why the track has no result, or what limits it.")
    differences: dict[str, float] = Field(default_factory=dict)
    wins: int = 0
    ties: int = 0
    losses: int = 0
    mean: float | None = None
    interval: list[float] | None = Field(default=None, description="Student's 95% interval of the mean.")
    p: float | None = Field(default=None, description="Of the exact two-sided sign test.")
    adjusted_p: float | None = Field(default=None, description="p times the number of declared tracks, at most 1.")
    significant: bool = False


class CampaignReport(Document):
    """What a campaign found, and the one sentence that may be published."""

    noun: ClassVar[str] = "campaign report"

    schema_version: Literal["2000m.v2.campaign-report.v1"] = "2000m.v2.campaign-report.v1"
    campaign_id: str
    title: str
    hypothesis: str
    scenario: str
    lock: Digest
    labels: dict[Side, str]
    rung: Rung
    because: str
    sentence: str
    tracks: list[TrackResult]
    pairs: list[PairOutcome]
