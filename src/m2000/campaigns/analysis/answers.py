"""What a team wants to know of a candidate: is it better, worse, or as good and cheaper, and may it be merged?"""

from collections.abc import Sequence
from typing import NamedTuple

from m2000.campaigns.analysis.ladder import Claim, Grounds, why_no_baseline
from m2000.campaigns.formats.report import Answer, CampaignReport, LaneResult, TrackResult
from m2000.documents.text import counted

AS_GOOD_MARGIN = 5
"""A candidate is as good as the baseline if the interval rules out a loss of more points than this."""


def quality_track(tracks: Sequence[TrackResult]) -> TrackResult:
    """The primary track, or the composite where the primary one measures spending."""
    primary = next(track for track in tracks if track.primary)
    return primary if primary.kind.unit == "points" else next(track for track in tracks if track.track == "composite")


def spending_track(tracks: Sequence[TrackResult]) -> TrackResult | None:
    """The cost, or the tokens where a run's cost is unknown."""
    known = {track.track: track for track in tracks if track.mean is not None}
    return known.get("cost") or known.get("tokens")


def choose_answer(claim: Claim, grounds: Grounds) -> Answer:
    if not grounds.runs:
        return "none"
    primary = next(track for track in grounds.tracks if track.primary)
    if primary.significant and primary.leaning == "worse":
        return "worse"
    if claim.rung == "repeatable support" and primary.kind.unit == "points":
        return "better"
    if primary.significant and primary.leaning == "better" and primary.kind.unit == "points":
        return "ahead"
    if _is_as_good_and_cheaper(grounds):
        return "as good, and cheaper"
    if claim.rung == "repeatable support":
        return "better"
    return "ahead" if primary.significant and primary.leaning == "better" else "unclear"


def _is_as_good_and_cheaper(grounds: Grounds) -> bool:
    """Both must hold by their own tests, so asking both needs no correction."""
    quality, spending = quality_track(grounds.tracks), spending_track(grounds.tracks)
    if len(grounds.runs) < grounds.planned or why_no_baseline([baseline for baseline, _ in grounds.runs]):
        return False
    is_cheaper = spending and spending.leaning == "better" and (spending.p or 1) <= grounds.rules.alpha
    return bool(is_cheaper and quality.interval and quality.interval[0] >= -AS_GOOD_MARGIN)


class GateResult(NamedTuple):
    passes: bool
    words: str


def gate(report: CampaignReport, result: LaneResult, points: float) -> GateResult:
    """It passes only if all the frozen pairs together rule out a loss of more than `points`."""
    track, loss = quality_track(result.tracks), f"a loss of more than {points:g} points"
    if result.valid < result.pairs:
        return GateResult(False, f"only {result.valid} of the {counted(result.pairs, 'pair')} are valid")
    if reason := why_no_baseline([pair.lanes["A"] for pair in report.pairs[: result.pairs]]):
        return GateResult(False, f"{reason}, so there is nothing to hold the change against")
    if not track.interval:
        return GateResult(False, f"the pairs were too few: with {result.valid}, there is no interval")
    ends = f"{track.kind.name} {' to '.join(track.kind.number(end, signed=True) for end in track.interval)}"
    if (baseline := report.lanes["A"].means[track.track]) <= points and track.interval[0] <= 0:
        return GateResult(False, f"the baseline scored only {baseline:.1f}, so no change could show {loss}")
    if track.interval[0] >= -points:
        return GateResult(True, f"the interval ({ends}) rules out {loss}")
    if track.interval[1] < 0:
        return GateResult(False, f"the change is worse: the interval ({ends}) lies below zero, and holds {loss}")
    return GateResult(False, f"the pairs were too few: the interval ({ends}) holds both no change and {loss}")
