"""A new campaign file, and the references of one that exists."""

import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.shared import BANNED_THEMES, SIDES, Artifact, BaseCampaign, Side
from m2000.conductor.scenario import ConductedScenario
from m2000.documents.loader import load_data
from m2000.documents.privacy import is_url
from m2000.documents.problems import Fault
from m2000.documents.text import quoted
from m2000.tasks.table import SCENARIO_NAMES

_FORBIDDEN = ["Another model or runtime", "More time or attempts", "Hints from people, or from the other lane's runs"]


def new_campaign(
    file: Path,
    scenario: tuple[str, ConductedScenario],
    lanes: Mapping[Side, tuple[str, str]],
    pairs: int,
    controls: Mapping[str, Any],
    primary: str,
    visual: bool,
) -> Campaign:
    """`scenario` is a reference and what it names; `lanes` holds each side's label and command."""
    (reference, chosen), (a, b) = scenario, (lanes[side][0] for side in SIDES)
    name = re.sub(r"[^a-z0-9]+", "-", file.name.partition(".")[0].lower())[:90].strip("-")
    seeds: Sequence[int] = random.SystemRandom().sample(range(2**52, 2**53), pairs)  # too many to try, and exact in JS
    data = {
        "schemaVersion": "2000m.v2.campaign.v2",
        "campaignId": name if len(name) > 2 else f"campaign-{name}".rstrip("-"),
        "title": f"{b} against {a}",
        "hypothesis": f"Under equal conditions, {b} does better than {a} on the {primary} track.",
        "bannedClaims": list(BANNED_THEMES),
        "scenario": reference,
        "controls": {
            "phaseSeconds": chosen.phase_seconds,
            "attemptCap": chosen.attempts,
            "samePromptBudget": True,
            "sameFeedbackPackets": True,
            **{key: value for key, value in controls.items() if value},
        },
        "lanes": [
            *(
                {"laneId": side, "label": lanes[side][0], "role": role, "enabled": True, "entrant": lanes[side][1]}
                | {"forbiddenAdvantages": _FORBIDDEN}
                for side, role in zip(SIDES, ("baseline", "candidate"), strict=True)
            ),
            {"laneId": "C", "label": "Controller", "role": "control", "enabled": False, "forbiddenAdvantages": []},
        ],
        "decisionRules": {"predeclared": True, "primaryTrack": primary},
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
            {"pairId": f"pair-{number:0{len(str(pairs))}}", "taskSeed": seed, "enabledLanes": list(SIDES)}
            for number, seed in enumerate(seeds, start=1)
        ],
    }
    return load_data(data, "", Campaign)


def unresolved(campaign: BaseCampaign, file: Path) -> Iterator[Fault]:
    """Format 1 may also start its references from a folder above the file, and end them in an anchor."""
    runnable, folder = isinstance(campaign, Campaign), file.resolve().parent
    for place, reference in campaign.references():
        if runnable:
            found = (place == ("scenario",) and reference in SCENARIO_NAMES) or os.path.exists(folder / reference)
        else:
            path = reference.partition("#")[0]
            found = is_url(path) or any(os.path.exists(start / path) for start in (folder, *folder.parents))
        if not found:
            yield Fault(place, f"names {quoted(reference)}, which does not exist", "Add it before the freeze")
