"""What campaigns of both formats have in common: their promises, and the rules on lanes, pairs and claims."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, Protocol, get_args

from pydantic import Field

from m2000.documents.base import Document, Part, Text, objects_in, repeated
from m2000.documents.privacy import is_private
from m2000.documents.problems import Fault, Location

CampaignId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{2,100}$")]
LaneId = Literal["A", "B", "C", "D", "E", "F", "G", "H"]
Artifact = Literal["screenshot", "gif", "replay-log", "frame-metadata", "rubric-record", "blind-label-map"]

FIRST_LANES: tuple[LaneId, LaneId] = ("A", "B")
"""The lanes that every campaign has. A is the baseline."""

# A claim that each campaign must ban, and the words by which its theme is known.
BANNED_THEMES = {
    "The set-up makes the model smarter.": r"smarter|more intelligent",
    "A set-up won because one output looked better.": r"look(?:s|ed)? (?:better|cooler|nicer|prettier)|prettier",
    "A v1 result proves that a framework is better.": r"\bv1\b",
    "The workflow score ranks models.": r"model ranking|rank\w* (?:of |the )*models?",
    "The result is proof of adoption.": r"adopt",
    "Calibration fixtures are contender results.": r"(?:fixture|calibration).*contender",
}

_PROMISES = {
    ("freezeRules",): ("freezeBeforeLiveResults", "noScorerMutationAfterLiveResults"),
    ("controls",): ("samePromptBudget", "sameFeedbackPackets"),
    ("decisionRules",): ("predeclared",),
    ("visualTrack", "blindReview"): ("anonymized", "mappingSealedBeforeReview", "ownerTasteIsNotMechanicalScore"),
}


class FreezeRules(Part):
    freeze_before_live_results: bool
    no_scorer_mutation_after_live_results: bool
    calibration_mutation_policy: Text


class ReviewPromises(Part):
    anonymized: bool
    mapping_sealed_before_review: bool
    owner_taste_is_not_mechanical_score: bool


class BasePair(Part):
    pair_id: CampaignId
    task_seed: int


class AnyLane(Protocol):
    @property
    def lane_id(self) -> LaneId: ...
    @property
    def role(self) -> str: ...
    @property
    def enabled(self) -> bool: ...
    @property
    def forbidden_advantages(self) -> list[str]: ...


class BaseCampaign(Document):
    noun: ClassVar[str] = "campaign"

    campaign_id: CampaignId
    title: Text
    hypothesis: Text
    banned_claims: Annotated[list[Text], Field(min_length=1)]

    def references(self) -> Iterator[tuple[Location, str]]:
        """The files that it names."""
        raise NotImplementedError

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        for place, flags in _PROMISES.items():
            for flag in flags:
                if _at(data, *place, flag) is False:
                    yield Fault((*place, flag), "is false", "Make it true: a campaign shows nothing without it")
        place = ("freezeRules", "calibrationMutationPolicy")
        if isinstance(policy := _at(data, *place), str) and "calibration" not in policy.lower():
            yield Fault(place, "does not say what becomes calibration", "Say which changes turn runs into calibration")
        for key, field in (("lanes", "laneId"), ("pairs", "pairId"), ("pairs", "taskSeed")):
            yield from repeated(data, key, field)
        for index, pair in objects_in(data, "pairs"):
            if pair.get("enabledLanes") in (["A", "A"], ["B", "B"]):
                yield Fault(("pairs", index, "enabledLanes"), "lacks a lane", 'Write ["A", "B"]')
        if isinstance(asked := _at(data, "visualTrack", "requiredArtifacts"), list):
            for artifact in get_args(Artifact):
                if artifact != "gif" and artifact not in asked:
                    yield Fault(("visualTrack", "requiredArtifacts"), f'lacks "{artifact}"', "Add it")

    def faults(self) -> Iterator[Fault]:
        for claim, theme in BANNED_THEMES.items():
            if not any(re.search(theme, banned[:500].lower()) for banned in self.banned_claims):
                yield Fault(("bannedClaims",), "miss one of the six themes", f'Add a claim such as "{claim}"')
        for place, reference in self.references():
            if is_private(reference) or "\0" in reference:
                yield Fault(place, "is a private reference", "Name a file in or below the campaign's folder")


def lane_faults(lanes: Sequence[AnyLane], roles: Sequence[str], more_candidates: bool = False) -> Iterator[Fault]:
    """`roles` are those of the baseline, a candidate and the controller."""
    for lane_id in FIRST_LANES:
        if all(lane.lane_id != lane_id for lane in lanes):
            yield Fault(("lanes",), f"lack lane {lane_id}", "Add it")
    for index, lane in enumerate(lanes):
        runs = lane.lane_id != "C" or (more_candidates and lane.role != roles[2])
        role = roles[0 if lane.lane_id == "A" else 1 if runs else 2]
        if lane.enabled != runs:
            remedy = "Enable the baseline and each candidate, and disable the controller: none exists yet"
            yield Fault(("lanes", index, "enabled"), f"is {str(lane.enabled).lower()}", remedy)
        if lane.role != role:
            yield Fault(("lanes", index, "role"), f"is not lane {lane.lane_id}'s", f'Write "{role}"')
        if runs and not any(map(str.strip, lane.forbidden_advantages)):
            yield Fault(("lanes", index, "forbiddenAdvantages"), "is empty", "Say what this lane may not have")


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
