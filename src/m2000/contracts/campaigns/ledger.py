"""What a campaign keeps beside its runs: the lock, and a receipt for each pair."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.contracts.base import Digest, Document, Part, Text
from m2000.contracts.campaigns.campaign import Campaign
from m2000.contracts.campaigns.shared import Side
from m2000.contracts.checked.record import Token


class Lock(Document):
    """A campaign as it was frozen, and the digest of each input."""

    noun: ClassVar[str] = "campaign lock"

    schema_version: Literal["2000m.v2.campaign-lock.v1"]
    scorer: Text
    digests: dict[str, Digest]
    campaign: Campaign


class Entry(Part):
    """One side of a pair. `job` names its folder on the machine that runs it."""

    job: Token
    starts: Annotated[int, Field(ge=0)] = 0
    faults: list[str] = Field(default_factory=list, description="Why the run is calibration only.")
    evidence: Digest | None = Field(default=None, description="Of the record, the result and the packets, once done.")


class Receipt(Document):
    """It lies apart from the pair's runs, so that deleting a run does not allow another try."""

    noun: ClassVar[str] = "pair receipt"

    schema_version: Literal["2000m.v2.receipt.v1"] = "2000m.v2.receipt.v1"
    lock: Digest
    lanes: dict[Side, Entry]
