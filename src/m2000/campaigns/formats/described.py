"""The original's campaign: a description of an experiment that people carry out by hand. It is read, never run."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field

from m2000.campaigns.formats.shared import (
    Artifact,
    BaseCampaign,
    BasePair,
    FreezeRules,
    ReviewPromises,
    lane_faults,
)
from m2000.documents.base import Part, Text
from m2000.documents.problems import Fault, Location

Role = Literal["naked-model-baseline", "open-scaffold-ledger-analyze", "controller"]


class FrozenRefs(Part):
    scenario: Text
    scorer: Text
    visual_track: Text
    decision_rules: Text


class DescribedFreeze(FreezeRules):
    frozen_refs: FrozenRefs


class DescribedControls(Part):
    model: Text
    runtime: Text
    generation_cap: Annotated[int, Field(ge=1)]
    scorer_feedback_budget: Annotated[int, Field(ge=0)]
    reviewer_feedback_budget: Annotated[int, Field(ge=0)]
    context_wipe_phase: Text
    same_prompt_budget: bool
    same_feedback_packets: bool
    wall_clock_policy: Literal["diagnostic-only", "controlled-budget", "not-used"]


class DescribedLane(Part):
    lane_id: Literal["A", "B", "C"]
    label: Text
    role: Role
    enabled: bool
    controller_status: Literal["not-implemented", "not-applicable"]
    allowed_tools: list[Text]
    forbidden_advantages: list[Text]
    required_evidence: list[Text]


class DescribedPair(BasePair):
    enabled_lanes: Annotated[list[Literal["A", "B"]], Field(min_length=2, max_length=2)]
    scenario: Text
    notes: str


class DescribedVisuals(Part):
    enabled: bool
    spec_ref: Text
    fixed_seeds: Annotated[list[int], Field(min_length=1)]
    required_artifacts: Annotated[list[Artifact], Field(min_length=1)]
    capture_windows: Annotated[list[Text], Field(min_length=1)]
    rubric_ref: Text
    blind_review: ReviewPromises


class DescribedRules(Part):
    predeclared: bool
    no_support: Text
    directional_signal: Text
    repeatable_support: Text


class DescribedCampaign(BaseCampaign):
    """A paired campaign in the original format."""

    noun: ClassVar[str] = "described campaign"

    schema_version: Literal["2000m.v2.campaign.v1"]
    status: Literal["draft", "frozen", "calibration", "pilot", "complete"]
    freeze_rules: DescribedFreeze
    controls: DescribedControls
    lanes: Annotated[list[DescribedLane], Field(min_length=2, max_length=3)]
    pairs: Annotated[list[DescribedPair], Field(min_length=1)]
    visual_track: DescribedVisuals
    decision_rules: DescribedRules

    def references(self) -> Iterator[tuple[Location, str]]:
        for name, reference in self.freeze_rules.frozen_refs.model_dump().items():
            yield ("freezeRules", "frozenRefs", name), reference
        yield ("visualTrack", "specRef"), self.visual_track.spec_ref
        yield ("visualTrack", "rubricRef"), self.visual_track.rubric_ref
        for index, pair in enumerate(self.pairs):
            yield ("pairs", index, "scenario"), pair.scenario

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        yield from lane_faults(self.lanes, get_args(Role))
        for index, lane in enumerate(self.lanes):
            if lane.controller_status != (status := "not-implemented" if lane.lane_id == "C" else "not-applicable"):
                yield Fault(("lanes", index, "controllerStatus"), f"is not lane {lane.lane_id}'s", f'Write "{status}"')
        if len(set(self.visual_track.fixed_seeds)) < len(self.visual_track.fixed_seeds):
            yield Fault(("visualTrack", "fixedSeeds"), "names one twice", "Remove the repeat")
