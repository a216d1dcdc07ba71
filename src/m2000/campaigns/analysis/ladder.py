"""The claim ladder: from a candidate's results to the rung that they support."""

from collections.abc import Sequence
from typing import NamedTuple

from m2000.campaigns.formats.campaign import DecisionRules
from m2000.campaigns.formats.report import LaneOutcome, Rung, TrackResult

RUNG_MEANINGS: dict[Rung, str] = {
    "calibration only": "No pair counts, so nothing may be claimed.",
    "no support": "The candidate was not shown to be better.",
    "directional signal": "It was ahead, but that could be chance, or something speaks against it.",
    "repeatable support": "It was significantly better on the primary track, and nothing speaks against it.",
}


class Claim(NamedTuple):
    rung: Rung
    because: str


class Grounds(NamedTuple):
    """`runs` holds the baseline's and the candidate's outcome in each valid pair, of the `planned` ones."""

    tracks: Sequence[TrackResult]
    runs: Sequence[tuple[LaneOutcome, LaneOutcome]]
    planned: int
    rules: DecisionRules


def choose_rung(grounds: Grounds, name: str) -> Claim:
    """`name` is what the reason calls the candidate."""
    tracks, runs, planned, rules = grounds
    if not runs:
        return Claim("calibration only", "no pair is valid")
    artifact = next(track for track in tracks if track.track == "mechanical")
    primary = next(track for track in tracks if track.primary)
    on_primary = f"the primary track, {primary.kind.name}"
    if 2 * artifact.losses > len(runs):
        return Claim("no support", f"{name} is worse on artifact quality in most pairs")
    # Among four tracks, another one's lead is a signal. Among thirteen, chance would nearly always give one.
    counted_tracks = tracks if rules.test == "sign" and primary.leaning != "worse" else [primary]
    if all(track.leaning != "better" for track in counted_tracks):
        if len(counted_tracks) > 1:
            return Claim("no support", f"{name} is better on no track")
        return Claim("no support", f"{name} is not better on {on_primary}")
    if primary.leaning != "better" or not primary.significant:
        return Claim("directional signal", f"{name} is not significantly better on {on_primary}")
    if against := [track.kind.name for track in tracks if track.leaning == "worse" and _speaks_against(track, rules)]:
        return Claim("directional signal", f"the tracks disagree: {name} is worse on {' and '.join(against)}")
    if 2 * sum(not own.ranked for _, own in runs) > len(runs):
        return Claim("directional signal", f"most of {name}'s runs are blocked from ranking")
    if reason := why_no_baseline([baseline for baseline, _ in runs]):
        return Claim("directional signal", reason)
    if (valid := len(primary.differences)) < planned:
        # Otherwise one could stop at a lucky moment, or spoil the pairs that the candidate lost.
        return Claim("directional signal", f"only {valid} of the {planned} frozen pairs are valid")
    also = "" if primary is artifact else ", and not worse on artifact quality"
    return Claim("repeatable support", f"{name} is significantly better on {primary.kind.name}{also}")


def why_no_baseline(runs: Sequence[LaneOutcome]) -> str | None:
    """Why the baseline's runs are nothing to measure a candidate by."""
    if 2 * sum(run.crashed_phases for run in runs) > sum(run.phases for run in runs):
        return "the baseline crashed in most of its phases"
    if any(map(_was_mostly_idle, runs)):
        return "in one run or more the baseline did nothing in most phases"
    return None


def _was_mostly_idle(run: LaneOutcome) -> bool:
    """Whether the run did nothing in most phases, as it would if its provider were down."""
    return run.idle_phases > 0 and 2 * (run.idle_phases + run.crashed_phases) > run.phases


def _speaks_against(track: TrackResult, rules: DecisionRules) -> bool:
    is_clear = rules.test == "permutation" and track.track == "composite" and (track.p or 1) <= rules.alpha
    return track.track == "mechanical" or track.significant or is_clear
