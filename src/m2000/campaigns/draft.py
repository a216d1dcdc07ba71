"""A new campaign file, and the references of one that exists."""

import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.shared import BANNED_THEMES, Artifact, BaseCampaign, Side
from m2000.conductor.scenario import ConductedScenario
from m2000.documents.loader import load_data
from m2000.documents.privacy import is_url
from m2000.documents.problems import Fault, bad_input
from m2000.documents.text import quoted
from m2000.tasks.table import SCENARIO_NAMES

_FORBIDDEN = ["Another model or runtime", "More time or attempts", "Hints from people, or from the other lane's runs"]


def new_campaign(
    name: str,
    scenario: tuple[str, ConductedScenario],
    lanes: Sequence[Mapping[str, Any]],
    pairs: int,
    controls: Mapping[str, Any],
    rules: Mapping[str, Any],
    visual: bool,
) -> Campaign:
    """`scenario` is a reference and what it names. `lanes` holds each lane's own fields, the baseline's first."""
    (reference, chosen), (a, *others) = scenario, (lane["label"] for lane in lanes)
    name, b = re.sub(r"[^a-z0-9]+", "-", name.lower())[:90].strip("-"), " and ".join(others)
    seeds: Sequence[int] = random.SystemRandom().sample(range(2**52, 2**53), pairs)  # too many to try, and exact in JS
    if len(lanes) > len(get_args(Side)):
        raise bad_input("", f"a campaign has at most {len(get_args(Side))} lanes", "Split it")
    sides, primary = list(get_args(Side)[: len(lanes)]), rules["primaryTrack"]
    controller = {"laneId": "C", "label": "Controller", "role": "control", "enabled": False, "forbiddenAdvantages": []}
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
        "lanes": [
            *(
                {"laneId": side, "role": "baseline" if side == "A" else "candidate", "enabled": True}
                | {"forbiddenAdvantages": _FORBIDDEN}
                | {key: value for key, value in lane.items() if value or key == "label"}
                for side, lane in zip(sides, lanes, strict=True)
            ),
            *[controller] * (len(lanes) == 2),
        ],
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
            {"pairId": f"pair-{number:0{len(str(pairs))}}", "taskSeed": seed, "enabledLanes": sides}
            for number, seed in enumerate(seeds, start=1)
        ],
    }
    return load_data(data, "", Campaign)


def unresolved(campaign: BaseCampaign, file: Path) -> Iterator[Fault]:
    """A described campaign may also start its references from a folder above the file, and end them in an anchor."""
    runnable, folder = isinstance(campaign, Campaign), file.resolve().parent
    for place, reference in campaign.references():
        if runnable:
            found = (place == ("scenario",) and reference in SCENARIO_NAMES) or os.path.exists(folder / reference)
        else:
            path = reference.partition("#")[0]
            found = is_url(path) or any(os.path.exists(start / path) for start in (folder, *folder.parents))
        if not found:
            yield Fault(place, f"names {quoted(reference)}, which does not exist", "Add it before the freeze")
