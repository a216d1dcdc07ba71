"""The report of a campaign. Every difference is a candidate's figure minus the baseline's."""

from typing import ClassVar, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from m2000.agents.loading import Loading, merged
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import TRACK_KINDS, Outcome, Track, TrackKind
from m2000.conductor.task.lessons import Lessons
from m2000.documents.base import Digest, Document, Part

Rung = Literal["calibration only", "no support", "directional signal", "repeatable support"]
Answer = Literal["none", "unclear", "worse", "as good, and cheaper", "ahead", "better"]
PairStatus = Literal["valid", "calibration", "unfinished", "not needed"]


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
    phases: int = 0
    crashed_phases: int = Field(default=0, description="Those of the failed phases that ended with an error.")
    idle_phases: int = Field(default=0, description="Phases without a crash that left no answer and no change.")
    by_hand: bool = False
    restarts: int = Field(default=0, description="Tries of a phase that did not count.")
    lost_runs: int = 0
    curve: list[float] = Field(default=[], description="The game after each phase, from 0 to 100.")
    loading: Loading | None = None
    reused: bool = Field(default=False, description="Whether the run was taken from an earlier comparison.")
    lessons: SkipJsonSchema[Lessons] = Field(default=Lessons(), exclude=True)


class LaneSummary(Part):
    runs: int
    means: dict[Track, float] = Field(description="For one run. A track that one run lacks has none.")
    lessons: Lessons


class PairOutcome(Part):
    pair_id: str
    status: PairStatus
    reasons: list[str]
    lanes: dict[LaneId, LaneOutcome]
    by_candidate: dict[LaneId, PairStatus] = Field(default={}, description="The status of each with the baseline.")
    dropped: list[str] = Field(
        default=[], description="The situations that could not be put to one lane, and so count for none."
    )

    def difference(self, track: Track, candidate: LaneId = "B") -> float | None:
        lane_ids: tuple[LaneId, LaneId] = ("A", candidate)
        a, b = (self.lanes[lane_id].scores.get(track) if lane_id in self.lanes else None for lane_id in lane_ids)
        return None if a is None or b is None else round(b - a, 6 if track == "cost" else 2)


class TrackResult(Part):
    track: Track
    primary: bool
    note: str = Field(default="", description="Why the track has no result, or what limits it.")
    differences: dict[str, float] = Field(default_factory=dict)
    wins: int = 0
    ties: int = 0
    losses: int = 0
    mean: float | None = None
    interval: list[float] | None = Field(default=None, description="Null if the pairs are too few for one.")
    level: float = Field(default=0.95, description="The interval's.")
    p: float | None = Field(default=None, description="Of the declared test, which is exact and two-sided.")
    adjusted_p: float | None = Field(
        default=None, description="By Holm's rule for the candidates; under the sign test, times the number of tracks."
    )
    significant: bool = Field(default=False, description="Under the permutation test, only the primary track can be.")
    leaning: Literal["better", "worse", "level"] = "level"
    tie_margin: float = Field(default=0, description="A difference up to this is a tie.")

    def outcome(self, difference: float) -> Outcome:
        return self.kind.outcome(difference, self.tie_margin)

    @property
    def kind(self) -> TrackKind:
        return TRACK_KINDS[self.track]

    @property
    def is_constant(self) -> bool:
        """Whether every pair has the same difference. An interval of no width would pass for certainty."""
        return len(self.differences) > 1 and len(set(self.differences.values())) == 1


class LaneResult(Part):
    """One candidate against the baseline, on the `valid` ones of the first `pairs` pairs."""

    lane: LaneId
    pairs: int
    valid: int
    alpha: float = Field(description="What this look may spend.")
    answer: Answer = "unclear"
    rung: Rung
    because: str
    sentence: str
    failures: list[str]
    tracks: list[TrackResult]

    @property
    def primary(self) -> TrackResult:
        return next(track for track in self.tracks if track.primary)


class Remark(Part):
    """A reviewer's reason. `x` is the lane that the review page called X."""

    pair_id: str
    reviewer: str
    x: LaneId
    preferred: LaneId | None
    confidence: str
    reason: str


class CampaignReport(Document):
    """What a campaign found, and the one sentence that may be published. The rung is the best candidate's."""

    noun: ClassVar[str] = "campaign report"

    schema_version: Literal["2000m.v2.campaign-report.v1"] = "2000m.v2.campaign-report.v1"
    campaign_id: str
    title: str
    hypothesis: str
    scenario: str
    lock: Digest
    labels: dict[LaneId, str]
    rung: Rung
    because: str
    sentence: str
    tracks: list[TrackResult] = Field(description="Lane B's.")
    pairs: list[PairOutcome]
    test: Literal["sign", "permutation"] = "sign"
    candidates: list[LaneResult] = []
    lanes: dict[LaneId, LaneSummary] = {}
    remarks: list[Remark] = []
    differs_from_lock: bool = Field(default=False, description="Whether a frozen file has changed.")

    def lane_loading(self, lane_id: LaneId) -> Loading | None:
        """What is known of how the lane's set-up loaded, over all its runs."""
        return merged(pair.lanes[lane_id].loading for pair in self.pairs if lane_id in pair.lanes)

    def loading_of(self, lane_id: LaneId) -> list[str]:
        loading = self.lane_loading(lane_id)
        return loading.lines() if loading else []
