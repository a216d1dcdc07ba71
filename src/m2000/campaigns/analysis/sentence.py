"""The sentence that may be published. It leads with the primary track, and names what went wrong in either lane."""

import math
from collections.abc import Iterator, Sequence

from m2000.campaigns.analysis.answers import AS_GOOD_MARGIN, choose_answer, quality_track, spending_track
from m2000.campaigns.analysis.ladder import Claim, Grounds
from m2000.campaigns.formats.report import LaneOutcome, TrackResult
from m2000.documents.text import counted


def failures(label: str, runs: Sequence[LaneOutcome]) -> Iterator[str]:
    phases, crashed = sum(run.phases for run in runs), sum(run.crashed_phases for run in runs)
    counts = {
        f"crashed in {{}} of {phases} phases": crashed,
        f"timed out in {{}} of {phases} phases": sum(run.failed_phases for run in runs) - crashed,
        f"left no answer and no change in {{}} of {phases} phases": sum(run.idle_phases for run in runs),
        f"was not ranked in {{}} of {counted(len(runs), 'run')}": sum(not run.ranked for run in runs),
        "had {} of its phases' tries restarted": sum(run.restarts for run in runs),
        "lost {} of its runs and began them anew": sum(run.lost_runs for run in runs),
    }
    return (f'"{label}" {words.format(count)}' for words, count in counts.items() if count)


def figures(track: TrackResult) -> str:
    kind, words = track.kind, f"mean difference {track.kind.amount(track.mean or 0, signed=True)}"
    if track.is_constant:
        words += " (the same in every pair)"
    elif track.interval:
        words += f" ({percent(track.level)} interval {' to '.join(kind.number(end, True) for end in track.interval)})"
    losses = "1 loss" if track.losses == 1 else f"{track.losses} losses"
    return f"{words}, {counted(track.wins, 'win')}, {counted(track.ties, 'tie')} and {losses}"


def percent(level: float) -> str:
    return f"{math.floor(1000 * level + 1e-6) / 10:g}%"


def sentence(claim: Claim, grounds: Grounds, scenario: str, a: str, b: str, caveats: Sequence[str]) -> str:
    added = f" ({'; '.join(caveats)})" if caveats else ""
    if claim.rung == "calibration only":
        return f'This campaign is calibration only: it supports no claim about "{b}" or "{a}"{added}.'
    primary = next(track for track in grounds.tracks if track.primary)
    setting = f"In {counted(len(grounds.runs), 'paired run')} of the 2000m v2 scenario {scenario}"
    answer = choose_answer(claim, grounds)
    if answer == "as good, and cheaper":
        ending = _as_good_and_cheaper(grounds.tracks)
    else:
        ending = "" if answer == "worse" else _conclusion(claim, grounds.tracks, primary, a, b)
    lead = _on_the_primary_track(primary, a, b, grounds.rules.test == "sign")
    return f"{setting}, {'; '.join(filter(None, (lead, ending)))}{added}."


def _as_good_and_cheaper(tracks: Sequence[TrackResult]) -> str:
    quality, spending = quality_track(tracks), spending_track(tracks)
    assert spending
    saved = spending.kind.amount(-(spending.mean or 0))
    as_good = f"the {quality.kind.name} interval rules out a loss of more than {AS_GOOD_MARGIN} points"
    return f"it was as good, and cheaper: {as_good}, and a run took {saved} less (p = {spending.p:.2g})"


def _conclusion(claim: Claim, tracks: Sequence[TrackResult], primary: TrackResult, a: str, b: str) -> str:
    """The reason is given only where the primary track's figures would suggest a higher rung."""
    if claim.rung == "repeatable support":
        return "" if primary.track == "mechanical" else "it was not worse on artifact quality"
    if claim.rung == "no support":
        words = f'we found no support for "{b}" doing better than "{a}"'
        return f"{words}, because {claim.because}" if primary.leaning == "better" else words
    signal = "is a directional signal, not a proven effect"
    if primary.leaning != "better":
        ahead = " and ".join(track.kind.name for track in tracks if track.leaning == "better")
        return f"its lead on the secondary {ahead} scores {signal}"
    return f"this {signal}, because {claim.because}" if primary.significant else f"this {signal}"


def _on_the_primary_track(primary: TrackResult, a: str, b: str, by_signs: bool) -> str:
    track = f"the predeclared {primary.kind.name} track"
    if primary.mean is None:
        return f"{track} has no result ({primary.note})"
    is_clear = primary.significant and primary.leaning != "level"
    relation = {"better": "was ahead of", "worse": "was behind", "level": "was about level with"}[primary.leaning]
    relation = f"did significantly {primary.leaning} than" if is_clear else relation
    shown = primary.model_copy(update={"interval": None}) if by_signs else primary  # Student's is not the test's own
    p = "p" if primary.adjusted_p == primary.p else "adjusted p"
    note = f" ({primary.note})" if primary.note else ""
    words = f'"{b}" {relation} "{a}" on {track}{note}: {figures(shown)}, {p} = {primary.adjusted_p:.2g}'
    return words if is_clear else f"{words}, not significant"
