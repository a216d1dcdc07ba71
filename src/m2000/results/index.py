"""The results index, `results/results.json`: which records the leaderboard shows."""

import json
import re
from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from m2000.documents.base import Document, Part, Text, objects_in
from m2000.documents.claims import banned_claims
from m2000.documents.privacy import has_home_path, is_private, is_url
from m2000.documents.problems import Fault

TRACK = "v2-workflow-resilience"

_FIXTURE_WORDS = re.compile(r"\b(calibration|fixtures?)\b", re.IGNORECASE)


class Row(Part):
    """One scored record. Paths are relative to the folder above `results/`."""

    model_config = ConfigDict(extra="allow")

    track: Text
    scenario: Text
    run_record: Text
    result_json: Text
    claim_boundary: Text = Field(description="What this row may and may not be taken to show.")
    calibration: bool | None = Field(
        default=None, description="When absent: whether the claim boundary says calibration or fixture."
    )
    run: Text | None = Field(default=None, description="For a conducted run: its folder.")
    verification: Text | None = Field(default=None, description="The report of its replay.")

    @property
    def is_calibration(self) -> bool:
        if self.calibration is None:
            return bool(_FIXTURE_WORDS.search(self.claim_boundary))
        return self.calibration


class CampaignRow(Part):
    """A campaign that the site shows: its file, and the folder of its runs."""

    campaign: Text
    out: Text


def boundary_faults(boundary: str) -> Iterator[tuple[str, str]]:
    """A message and a remedy for each reason why `boundary` cannot be published."""
    if not boundary.strip():
        yield "is blank", "Say what the row may be taken to show"
    if has_home_path(boundary):
        yield "holds a home-directory path", "Remove the path"
    for claim in banned_claims(boundary):
        yield f"makes a banned claim: {claim}", "Claim only the score on this scenario, or deny the claim"


class ResultsIndex(Document):
    """The rows of the leaderboard. Fields and rows of other tracks are kept as they are."""

    model_config = ConfigDict(extra="allow")
    noun: ClassVar[str] = "results index"

    schema_version: Literal["2000m.results.v1"]
    v2_rows: list[Row] = Field(default_factory=list)
    campaigns: list[CampaignRow] = Field(default_factory=list)

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        for index, row in objects_in(data, "v2Rows"):
            if row.get("track") != TRACK:
                continue
            for key in ("scenario", "runRecord", "resultJson", "run", "verification"):
                if isinstance(path := row.get(key), str) and (is_private(path) or is_url(path) or "\0" in path):
                    remedy = "Write a path inside the folder above results/, relative to it"
                    yield Fault(("v2Rows", index, key), "is not a relative path inside the project", remedy)
            if isinstance(boundary := row.get("claimBoundary"), str):
                for message, remedy in boundary_faults(boundary):
                    yield Fault(("v2Rows", index, "claimBoundary"), message, remedy)

    def other_tracks(self) -> dict[str, int]:
        """How many rows each list holds that the leaderboard does not show."""
        counts = {
            key: len(rows)
            for key, rows in (self.model_extra or {}).items()
            if key.lower().endswith("rows") and isinstance(rows, list)
        }
        counts["v2Rows"] = sum(row.track != TRACK for row in self.v2_rows)
        return {key: count for key, count in counts.items() if count}

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json", exclude_unset=True), indent=2) + "\n"
