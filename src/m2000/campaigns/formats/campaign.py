"""The format-2 campaign: two entrant commands under equal conditions, and the rules that will judge them."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from m2000.campaigns.formats.shared import (
    Artifact,
    BaseCampaign,
    BasePair,
    FreezeRules,
    LaneId,
    ReviewPromises,
    Side,
    lane_faults,
)
from m2000.documents.base import Part, ProcessType, Seconds, Text
from m2000.documents.claims import banned_claims
from m2000.documents.problems import Fault, Location
from m2000.visual.plan import CapturePlan

Role = Literal["baseline", "candidate", "control"]
Track = Literal["mechanical", "visual", "trajectory", "recovery"]

MAX_PAIRS = 10_000


class Controls(Part):
    """Declared once, for all lanes. m2000 enforces the limits; the model and the runtime are the operator's word."""

    model: Text
    runtime: Text
    phase_seconds: Seconds
    attempt_cap: Annotated[int, Field(ge=1)]
    same_prompt_budget: bool
    same_feedback_packets: bool
    pass_env: list[Text] = Field(default_factory=list, description="Names. Each machine supplies its own values.")


class Lane(Part):
    lane_id: LaneId
    label: Annotated[str, Field(pattern=r"\S", max_length=200)]
    role: Role
    enabled: bool
    entrant: Text | None = Field(default=None, description="The command, as for `m2000 run`.")
    files: Text | None = Field(default=None, description="A folder that the command finds, read-only, at $M2000_LANE.")
    starting_files: Text | None = Field(default=None, description="A folder with the first commit's files.")
    home_from: Text | None = Field(default=None, description="A folder with the files for each new HOME.")
    process_type: ProcessType = "other"
    scripted: bool = Field(default=False, description="A script, so that the campaign is calibration only.")
    forbidden_advantages: list[Text]

    def folders(self) -> dict[str, str]:
        named = {"files": self.files, "startingFiles": self.starting_files, "homeFrom": self.home_from}
        return {field: folder for field, folder in named.items() if folder}


class Pair(BasePair):
    """`taskSeed`, as text, is the variant of both runs. Keep it from the entrants."""

    notes: str = ""


class VisualTrack(CapturePlan):
    enabled: bool
    required_artifacts: list[Artifact]
    blind_review: ReviewPromises

    @property
    def plan(self) -> CapturePlan:
        return CapturePlan(**{name: getattr(self, name) for name in CapturePlan.model_fields})


class DecisionRules(Part):
    predeclared: bool
    primary_track: Track
    alpha: Annotated[float, Field(gt=0, le=0.05)] = 0.05
    tie_margin: Annotated[float, Field(ge=0, le=100, description="A difference up to this is a tie.")] = 1


class Campaign(BaseCampaign):
    """A paired campaign that m2000 runs. References start from the file's folder."""

    schema_version: Literal["2000m.v2.campaign.v2"]
    scenario: Text = Field(description="A built-in name, or a file.")
    bank: Text | None = None
    controls: Controls
    lanes: Annotated[list[Lane], Field(min_length=2, max_length=3)]
    decision_rules: DecisionRules
    freeze_rules: FreezeRules
    visual_track: VisualTrack
    pairs: Annotated[list[Pair], Field(min_length=1, max_length=MAX_PAIRS)]

    def lane(self, side: Side) -> Lane:
        return next(lane for lane in self.lanes if lane.lane_id == side)

    @property
    def tracks(self) -> list[Track]:
        return [track for track in get_args(Track) if track != "visual" or self.visual_track.enabled]

    def references(self) -> Iterator[tuple[Location, str]]:
        yield ("scenario",), self.scenario
        if self.bank:
            yield ("bank",), self.bank
        for index, lane in enumerate(self.lanes):
            if lane.enabled:
                yield from ((("lanes", index, field), folder) for field, folder in lane.folders().items())

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        yield from lane_faults(self.lanes, get_args(Role))
        yield from self.visual_track.faults(("visualTrack",))
        for index, lane in enumerate(self.lanes):
            if lane.enabled and (not (lane.entrant or "").strip() or "\0" in (lane.entrant or "")):
                yield Fault(("lanes", index, "entrant"), "is no command", "Give the command that does a phase")
            for claim in banned_claims(lane.label):
                yield Fault(("lanes", index, "label"), f"makes a banned claim: {claim}", "Only name the set-up")
        if self.decision_rules.primary_track not in self.tracks:
            yield Fault(("decisionRules", "primaryTrack"), "is disabled", "Enable visualTrack, or choose another")
