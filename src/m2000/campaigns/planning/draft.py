"""A new campaign file, and the references of one that exists."""

import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.shared import BANNED_THEMES, Artifact, BaseCampaign, LaneId
from m2000.conductor.entrant.command import anchored
from m2000.conductor.entrant.spec import read_settings
from m2000.conductor.task.registry import is_built_in
from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.loader import load_data
from m2000.documents.privacy import is_url
from m2000.documents.problems import Fault, bad_input
from m2000.documents.text import quoted

_FORBIDDEN = ["Another model or runtime", "More time or attempts", "Hints from people, or from the other lane's runs"]


class LaneChoice(NamedTuple):
    """A lane as the operator describes it. With neither a command nor an agent, it is played by hand."""

    label: str
    command: str | None = None
    agent: str | None = None
    model: str | None = None
    agent_arguments: Sequence[str] = ()
    settings: Sequence[str] = ()
    """As NAME=VALUE."""
    files: str | None = None
    starting_files: str | None = None
    home_from: str | None = None
    process_type: str | None = None
    scripted: bool = False
    forbidden: Sequence[str] = ()
    home_files: str | None = None
    set_up_command: str | None = None
    acts_later: bool = False

    def as_lane(self, lane_id: LaneId) -> dict[str, Any]:
        by_hand = not (self.command or self.agent)
        optional = {
            "entrant": self.command and anchored(self.command),
            "agent": self.agent,
            "model": self.model if self.agent else None,
            "agentArgs": list(self.agent_arguments) if self.agent else None,
            "byHand": by_hand,
            "env": read_settings(self.settings),
            "files": self.files,
            "startingFiles": self.starting_files,
            "homeFrom": self.home_from,
            "homeFiles": self.home_files,
            "setUpCommand": self.set_up_command and anchored(self.set_up_command),
            "actsLater": self.acts_later,
            "processType": self.process_type or ("model-plus-operator" if by_hand else None),
            "scripted": self.scripted,
        }
        return {
            "laneId": lane_id,
            "label": self.label,
            "role": "baseline" if lane_id == "A" else "candidate",
            "enabled": True,
            "forbiddenAdvantages": list(self.forbidden or _FORBIDDEN),
            **{key: value for key, value in optional.items() if value},
        }


def lane_letter(index: int) -> LaneId:
    letters: Sequence[LaneId] = get_args(LaneId)
    if index >= len(letters):
        raise bad_input("", f"a campaign has at most {len(letters)} lanes", "Split it")
    return letters[index]


def new_campaign(
    name: str,
    scenario: tuple[str, ConductedScenario],
    lanes: Sequence[LaneChoice],
    pairs: int,
    controls: Mapping[str, Any],
    rules: Mapping[str, Any],
    visual: bool,
) -> Campaign:
    """`scenario` is a reference and what it names. The baseline is the first of the `lanes`."""
    (reference, chosen), (a, *others) = scenario, (lane.label for lane in lanes)
    name, b = re.sub(r"[^a-z0-9]+", "-", name.lower())[:90].strip("-"), " and ".join(others)
    variants = random.SystemRandom().sample(range(2**52, 2**53), pairs)  # too many to try, and exact in JavaScript
    lane_ids, primary = list(map(lane_letter, range(len(lanes)))), rules["primaryTrack"]
    controller = {"laneId": "C", "label": "Controller", "role": "control", "enabled": False, "forbiddenAdvantages": []}
    own_lanes = [lane.as_lane(lane_id) for lane_id, lane in zip(lane_ids, lanes, strict=True)]
    data = {
        "schemaVersion": "2000m.v2.campaign.v2",
        "campaignId": name if len(name) > 2 else f"campaign-{name}".rstrip("-"),
        "title": f"{b} against {a}",
        "hypothesis": f"Under equal conditions, {' or '.join(others)} does better than {a} on the {primary} track.",
        "bannedClaims": list(BANNED_THEMES),
        "scenario": reference,
        "controls": {
            "model": "not stated",
            "runtime": "not stated",
            "phaseSeconds": chosen.phase_seconds,
            "attemptCap": chosen.attempts,
            "samePromptBudget": True,
            "sameFeedbackPackets": True,
            **{key: value for key, value in controls.items() if value},
        },
        "lanes": [*own_lanes, controller] if len(lanes) == 2 else own_lanes,
        "decisionRules": {"predeclared": True, "test": "permutation", **rules},
        "freezeRules": {
            "freezeBeforeLiveResults": True,
            "noScorerMutationAfterLiveResults": True,
            "calibrationMutationPolicy": "A change to any frozen input turns the affected pairs into calibration.",
        },
        "visualTrack": {
            "enabled": visual,
            "requiredArtifacts": list(get_args(Artifact)),
            "blindReview": dict.fromkeys(
                ("anonymized", "mappingSealedBeforeReview", "ownerTasteIsNotMechanicalScore"), True
            ),
        },
        "pairs": [
            {"pairId": f"pair-{number:0{len(str(pairs))}}", "taskSeed": variant, "enabledLanes": lane_ids}
            for number, variant in enumerate(variants, start=1)
        ],
    }
    return load_data(data, "", Campaign)


def unresolved(campaign: BaseCampaign, file: Path) -> Iterator[Fault]:
    """A described campaign may also start its references from a folder above the file, and end them in an anchor."""
    runnable, folder = isinstance(campaign, Campaign), file.resolve().parent
    for place, reference in campaign.references():
        if runnable:
            found = (place == ("scenario",) and is_built_in(reference)) or os.path.exists(folder / reference)
        else:
            path = reference.partition("#")[0]
            found = is_url(path) or any(os.path.exists(start / path) for start in (folder, *folder.parents))
        if not found:
            yield Fault(place, f"names {quoted(reference)}, which does not exist", "Add it before the freeze")
