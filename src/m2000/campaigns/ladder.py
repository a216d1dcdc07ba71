"""The claim ladder: from the tracks' results to a rung, and to the sentence that may be published."""

from collections.abc import Sequence
from typing import NamedTuple

from m2000.campaigns.formats.report import Rung, TrackResult
from m2000.documents.text import counted


class Claim(NamedTuple):
    rung: Rung
    because: str


def _better(track: TrackResult) -> bool:
    return track.wins > track.losses and (track.mean or 0) > 0


def _worse(track: TrackResult) -> bool:
    return track.losses > track.wins and (track.mean or 0) < 0


def choose_rung(tracks: Sequence[TrackResult], valid: int, planned: int, blocked: int) -> Claim:
    """`tracks` hold the results of the `valid` pairs. In `blocked` of them, lane B's run cannot be ranked."""
    if not valid:
        return Claim("calibration only", "no pair is valid")
    mechanical = next(track for track in tracks if track.track == "mechanical")
    primary = next(track for track in tracks if track.primary)
    if 2 * mechanical.losses > valid:
        return Claim("no support", "B is mechanically worse in most pairs")
    if not any(map(_better, tracks)):
        return Claim("no support", "B is better on no track")
    if not (_better(primary) and primary.significant):
        return Claim("directional signal", f"B is not significantly better on the primary track, {primary.track}")
    if against := [t.track for t in tracks if _worse(t) and (t.significant or t is mechanical)]:
        return Claim("directional signal", f"the tracks disagree: B is worse on {' and '.join(against)}")
    if 2 * blocked > valid:
        return Claim("directional signal", "most of B's runs are blocked from ranking")
    if valid < planned:
        # Otherwise one could stop at a lucky moment, or spoil the pairs that B lost.
        return Claim("directional signal", f"only {valid} of the {planned} frozen pairs are valid")
    return Claim("repeatable support", f"B is significantly better on {primary.track}, and not mechanically worse")


def sentence(rung: Rung, tracks: Sequence[TrackResult], valid: int, scenario: str, a: str, b: str) -> str:
    setting = f"In {counted(valid, 'paired run')} of the 2000m v2 scenario {scenario}"
    primary = next(track for track in tracks if track.primary)
    if rung == "calibration only":
        return f'This campaign is calibration only: it supports no claim about "{b}" or "{a}".'
    if rung == "no support":
        return f'{setting}, we found no support for "{b}" doing better than "{a}".'
    if rung == "directional signal":
        ahead = " and ".join(track.track for track in tracks if _better(track))
        return f'{setting}, "{b}" was ahead of "{a}" on the {ahead} scores: a directional signal, not a proven effect.'
    taste = f" ({primary.note})" if primary.note else ""
    return (
        f'{setting}, "{b}" did significantly better than "{a}" on the predeclared {primary.track} track{taste}: '
        f"{counted(primary.wins, 'win')}, {counted(primary.ties, 'tie')} and {primary.losses} lost, "
        f"mean difference {primary.mean:+.1f} of 100, adjusted p = {primary.adjusted_p:.2g}; "
        "it was not mechanically worse."
    )
