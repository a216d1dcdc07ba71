"""A campaign: two to eight entrants under equal conditions, and the rules that will judge them."""

import json
from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from m2000.agents.recipe import NAMES, Variable
from m2000.campaigns.formats.shared import (
    Artifact,
    BaseCampaign,
    BasePair,
    FreezeRules,
    LaneId,
    ReviewPromises,
    lane_faults,
)
from m2000.campaigns.formats.tracks import FIRST_TRACKS, TRACK_KINDS, Track
from m2000.documents.base import Digest, Part, ProcessType, Seconds, Text, Token
from m2000.documents.claims import banned_claims
from m2000.documents.problems import Fault, Location
from m2000.visual.plan import CapturePlan

Role = Literal["baseline", "candidate", "control"]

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
    agent: Text | None = Field(default=None, description="Instead of a command: a recipe's name, or its file.")
    model: Text | None = Field(default=None, description="The agent's model.")
    agent_args: list[str] = Field(default=[], description="More arguments for the agent's tool.")
    by_hand: bool = Field(default=False, description="Instead of a command: `m2000 campaign next` hands it out.")
    env: dict[Variable, str] = Field(default={}, description="Settings that are no secrets.")
    files: Text | None = Field(default=None, description="A folder that the command finds, read-only, at $M2000_LANE.")
    starting_files: Text | None = Field(default=None, description="A folder with the first commit's files.")
    home_from: Text | None = Field(default=None, description="A folder with the files for each new HOME.")
    home_files: Text | None = Field(default=None, description="A folder whose files come on top of those in HOME.")
    set_up_command: Text | None = Field(default=None, description="It runs in each new machine before the first phase.")
    acts_later: bool = Field(default=False, description="Its change need not show in the model's requests.")
    process_type: ProcessType = "other"
    scripted: bool = Field(default=False, description="A script, so that the campaign is calibration only.")
    forbidden_advantages: list[Text]

    @property
    def commands(self) -> str:
        return " ".join([self.entrant or "", self.set_up_command or "", *self.agent_args])

    def folders(self) -> dict[str, str]:
        named = {"files": self.files, "startingFiles": self.starting_files, "homeFrom": self.home_from}
        named["homeFiles"] = self.home_files
        return {field: folder for field, folder in named.items() if folder}


class Pair(BasePair):
    """`taskSeed`, as text, is the variant of both runs. Keep it from the entrants."""

    enabled_lanes: Annotated[list[LaneId], Field(min_length=2, max_length=8)]
    notes: str = ""

    @property
    def variant(self) -> str:
        return str(self.task_seed)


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
    test: Literal["sign", "permutation"] = Field(default="sign", description="`sign` knows two lanes and four tracks.")
    looks: Annotated[list[int], Field(max_length=10)] = Field(
        default=[], description="The numbers of pairs after which a clear result ends the campaign early."
    )


class Campaign(BaseCampaign):
    """A paired campaign that m2000 runs. References start from the file's folder."""

    schema_version: Literal["2000m.v2.campaign.v2"]
    scenario: Text = Field(description="A built-in name, or a file.")
    bank: Text | None = None
    controls: Controls
    lanes: Annotated[list[Lane], Field(min_length=2, max_length=8)]
    decision_rules: DecisionRules
    freeze_rules: FreezeRules
    visual_track: VisualTrack
    pairs: Annotated[list[Pair], Field(min_length=1, max_length=MAX_PAIRS)]
    reused_from: Digest | None = Field(default=None, description="The lock of the campaign whose variants it takes.")
    private_id: Token | None = Field(
        default=None, description="Under this name, the machine that wrote the campaign keeps what it must not publish."
    )

    def lane(self, lane_id: LaneId) -> Lane:
        return next(lane for lane in self.lanes if lane.lane_id == lane_id)

    @property
    def tracks(self) -> list[Track]:
        declared = FIRST_TRACKS if self.decision_rules.test == "sign" else TRACK_KINDS
        return [track for track in declared if track != "visual" or self.visual_track.enabled]

    @property
    def lane_ids(self) -> list[LaneId]:
        """The lanes that run, the baseline first."""
        return sorted(lane.lane_id for lane in self.lanes if lane.enabled)

    @property
    def looks(self) -> list[int]:
        return sorted({*self.decision_rules.looks, len(self.pairs)})

    def references(self) -> Iterator[tuple[Location, str]]:
        yield ("scenario",), self.scenario
        if self.bank:
            yield ("bank",), self.bank
        for index, lane in enumerate(self.lanes):
            if lane.enabled:
                yield from ((("lanes", index, field), folder) for field, folder in lane.folders().items())
            if lane.enabled and lane.agent and lane.agent not in NAMES:
                yield ("lanes", index, "agent"), lane.agent

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        yield from lane_faults(self.lanes, get_args(Role), more_candidates=True)
        yield from self.visual_track.faults(("visualTrack",))
        for index, lane in enumerate(self.lanes):
            ways = [bool((lane.entrant or "").strip()), bool(lane.agent), lane.by_hand]
            words = "".join([lane.commands, lane.model or "", *lane.env.values()])
            if lane.enabled and (sum(ways) != 1 or "\0" in words):
                yield Fault(("lanes", index, "entrant"), "is no command", "Give one of entrant, agent and byHand")
            for claim in banned_claims(lane.label):
                yield Fault(("lanes", index, "label"), f"makes a banned claim: {claim}", "Only name the set-up")
        for index, pair in enumerate(self.pairs):
            if sorted(pair.enabled_lanes) != self.lane_ids and len(set(pair.enabled_lanes)) > 1:
                yield Fault(
                    ("pairs", index, "enabledLanes"), "are not the campaign's", f"Write {json.dumps(self.lane_ids)}"
                )
        yield from self._design_faults()

    def _design_faults(self) -> Iterator[Fault]:
        rules, many = self.decision_rules, len(self.lane_ids) > 2
        if rules.test == "sign" and (many or rules.looks or rules.primary_track not in FIRST_TRACKS):
            yield Fault(("decisionRules", "test"), "knows two lanes, four tracks and one look", 'Write "permutation"')
        elif rules.primary_track not in self.tracks:
            yield Fault(("decisionRules", "primaryTrack"), "is disabled", "Enable visualTrack, or choose another")
        if not all(1 <= look <= len(self.pairs) for look in rules.looks):
            yield Fault(("decisionRules", "looks"), "are not all among the pairs", f"Use 1 to {len(self.pairs)}")
        if self.visual_track.enabled and (many or rules.looks):
            yield Fault(("visualTrack", "enabled"), "needs two lanes and no looks", "Make it false")
