"""What a campaign keeps beside its runs: the lock, and a receipt for each pair."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.shared import LaneId
from m2000.conductor.stored.record import FIRST_VERSIONS, Versions
from m2000.conductor.task.registry import task_for
from m2000.documents.base import Digest, Document, Part, Text, Token
from m2000.documents.digests import digest

# The first format named each digest in words. These are the ids that took their place.
_FIRST_NAMES = {
    r"the scenario": "scenario",
    r"the item bank": "bank",
    r"the (\w+) folder of lane (.)": r"lane:\2:\1",
    r"a file in the command of lane (.) \((.*), (\w+)\)": r"command:\1:\3:\2",
}


class Lock(Document):
    """A campaign as it was frozen, and the digest of each input by its id."""

    noun: ClassVar[str] = "campaign lock"

    schema_version: Literal["2000m.v2.campaign-lock.v2"]
    scorer: Text
    versions: Versions
    digests: dict[str, Digest]
    built_in: dict[Literal["scenario", "bank"], dict[str, Any]] = Field(
        description="Copies of the inputs that were m2000's own, so that an upgrade does not change them."
    )
    campaign: Campaign
    private_files: dict[str, list[str]] | None = Field(
        default=None,
        description="For each lane's folder, what the entrant gets and readers need not. Null in locks before 0.3.0.",
    )

    @classmethod
    def migrated(cls, data: dict[str, Any]) -> dict[str, Any]:
        if data.get("schemaVersion") != "2000m.v2.campaign-lock.v1" or not isinstance(data.get("digests"), dict):
            return data
        digests = {
            match.expand(new): value
            for name, value in data["digests"].items()
            for old, new in _FIRST_NAMES.items()
            if (match := re.fullmatch(old, name, re.DOTALL))
        }
        campaign, released = data.get("campaign"), task_for("2000m.v2.scenario.v2").built_in
        own = {}
        if isinstance(campaign, dict):
            own = {
                "scenario": campaign.get("scenario") in ("pilot", "practice", "smoke"),
                "bank": not campaign.get("bank"),
            }
        copies = {name: released.released_copy(digests.get(name, "")) for name in own if own[name]}
        return data | {
            "schemaVersion": "2000m.v2.campaign-lock.v2",
            "versions": FIRST_VERSIONS.model_dump(),
            "digests": digests | {"versions": versions_digest(FIRST_VERSIONS)},
            "builtIn": {name: json.loads(copy.read_bytes()) for name, copy in copies.items() if copy},
        }


def versions_digest(versions: Versions) -> str:
    return digest(f"{versions.authoring} {versions.judging} {versions.scoring}")


class LaneEntry(Part):
    """One lane of a pair. `job` names its folder on the machine that runs it."""

    job: Token
    starts: Annotated[int, Field(ge=0)] = 0
    lost: Annotated[int, Field(ge=0, description="How often its unfinished run was gone, and began anew.")] = 0
    reused: bool = Field(default=False, description="Whether its run is a copy of an earlier comparison's.")
    faults: list[str] = Field(default_factory=list, description="Why the run is calibration only.")
    evidence: Digest | None = Field(default=None, description="Of the record, the result and the packets, once done.")


class Receipt(Document):
    """What the campaign did for one pair. It lies apart from the runs, so that deleting a run allows no other try."""

    noun: ClassVar[str] = "pair receipt"

    schema_version: Literal["2000m.v2.receipt.v1"] = "2000m.v2.receipt.v1"
    lock: Digest
    lanes: dict[LaneId, LaneEntry]
