"""Whether a campaign's stored report follows from its lock and its runs."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.planning.inputs import lock_path
from m2000.campaigns.stored.store import Store
from m2000.documents.compare import Difference, stored_differences
from m2000.documents.problems import InputError

REPORT = "report.json"

_IN_EVERY_REPORT = ("lock", "labels", "rung", "tracks", "pairs")
# Releases word these differently.
_TRACK_WORDS = {"__all__": {"note"}}
_WORDS: dict[str, Any] = {
    "sentence": True,
    "because": True,
    "tracks": _TRACK_WORDS,
    "pairs": {"__all__": {"reasons"}},
    "lanes": {"__all__": {"lessons": {"patterns"}}},
    "candidates": {"__all__": {"sentence": True, "because": True, "failures": True, "tracks": _TRACK_WORDS}},
}


class ReportCheck(NamedTuple):
    """`fresh` is the report as it was worked out again. `compared` says whether a stored one was held against it."""

    fresh: CampaignReport | None
    compared: bool
    differences: list[Difference]


def check_report(file: Path, store: Store) -> ReportCheck:
    """Work the report out again, and compare. Runs that were handed on without their campaign have none."""
    if not lock_path(file).exists():
        return ReportCheck(None, False, [])
    try:
        fresh = campaign_report(file, store)
        if not os.path.lexists(stored := store.files.file(REPORT)):
            return ReportCheck(fresh, False, [])
        figures = fresh.model_dump(mode="json", exclude=_WORDS)
        return ReportCheck(fresh, True, stored_differences(stored, figures, _IN_EVERY_REPORT, ""))
    except InputError as error:
        return ReportCheck(None, True, [Difference.unusable(problem) for problem in error.problems])
