"""The sentence that may be published. It leads with the primary track, and names what went wrong in either lane."""

import math
from collections.abc import Iterator, Sequence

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
    losses = f"{track.losses} loss{'es' * (track.losses != 1)}"
    return f"{words}, {counted(track.wins, 'win')}, {counted(track.ties, 'tie')} and {losses}"


def percent(level: float) -> str:
    return f"{math.floor(1000 * level + 1e-6) / 10:g}%"


def sentence(claim: Claim, grounds: Grounds, scenario: str, a: str, b: str, caveats: Sequence[str]) -> str:
    added = f" ({'; '.join(caveats)})" * bool(caveats)
    if claim.rung == "calibration only":
        return f'This campaign is calibration only: it supports no claim about "{b}" or "{a}"{added}.'
    primary = next(track for track in grounds.tracks if track.primary)
    setting = f"In {counted(len(grounds.runs), 'paired run')} of the 2000m v2 scenario {scenario}"
    ahead = " and ".join(track.track for track in grounds.tracks if track.leaning == "better")
    why = f", because {claim.because}"
    ending = {
        "no support": f'we found no support for "{b}" doing better than "{a}"' + why * (primary.leaning == "better"),
        "directional signal": "this is a directional signal, not a proven effect" + why * primary.significant
        if primary.leaning == "better"
        else f"its lead on the secondary {ahead} scores is a directional signal, not a proven effect",
        "repeatable support": "it was not mechanically worse" * (primary.track != "mechanical"),
    }[claim.rung]
    lead = _on_the_primary_track(primary, a, b, grounds.rules.test == "sign")
    return f"{setting}, {'; '.join(filter(None, (lead, ending)))}{added}."


def _on_the_primary_track(primary: TrackResult, a: str, b: str, by_signs: bool) -> str:
    track = f"the predeclared {primary.track} track"
    if primary.mean is None:
        return f"{track} has no result ({primary.note})"
    is_clear = primary.significant and primary.leaning != "level"
    relation = {"better": "was ahead of", "worse": "was behind", "level": "was about level with"}[primary.leaning]
    relation = f"did significantly {primary.leaning} than" if is_clear else relation
    shown = primary.model_copy(update={"interval": None}) if by_signs else primary  # Student's is not the test's own
    p = f"{'adjusted ' * (primary.adjusted_p != primary.p)}p = {primary.adjusted_p:.2g}"
    note = f" ({primary.note})" * bool(primary.note)
    return f'"{b}" {relation} "{a}" on {track}{note}: {figures(shown)}, {p}' + ", not significant" * (not is_clear)
